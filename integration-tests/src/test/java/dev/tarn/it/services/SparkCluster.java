package dev.tarn.it.services;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A standalone master, and two workers of one core each. They go by two names of the loopback
 * address, since Spark makes a speculative attempt only on another host.
 */
public final class SparkCluster extends Server {
  private static final Map<String, String> ENVIRONMENT =
      Map.of(
          "SPARK_LOCAL_IP", HOST,
          "SPARK_DAEMON_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
          "SPARK_MASTER_OPTS", "-Dspark.master.rest.enabled=false");

  private final List<Worker> workers = new ArrayList<>();

  public SparkCluster() throws IOException, InterruptedException {
    start(daemon("master.Master", HOST, port), ENVIRONMENT, () -> true);
    try {
      workers.add(new Worker(HOST, url()));
      workers.add(new Worker("localhost", url()));
    } catch (IllegalStateException e) {
      close();
      throw e;
    }
  }

  public String url() {
    return "spark://" + HOST + ":" + port;
  }

  @Override
  public void close() throws InterruptedException {
    for (Worker worker : workers) {
      worker.close();
    }
    super.close();
  }

  private static List<String> daemon(String main, String host, int port) {
    return new ArrayList<>(
        List.of(
            program("spark-class").toString(),
            "org.apache.spark.deploy." + main,
            "--host",
            host,
            "--port",
            String.valueOf(port),
            "--webui-port",
            "0"));
  }

  private static final class Worker extends Server {
    Worker(String host, String master) throws IOException, InterruptedException {
      List<String> command = daemon("worker.Worker", host, port);
      command.addAll(
          List.of("--cores", "1", "--memory", "1g", "--work-dir", folder.toString(), master));
      start(command, ENVIRONMENT, () -> true);
    }
  }
}
