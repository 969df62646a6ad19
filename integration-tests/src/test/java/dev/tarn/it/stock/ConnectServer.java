package dev.tarn.it.stock;

import dev.tarn.it.services.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Spark's Connect server, with Tarn added as the manual says. */
final class ConnectServer extends Server {
  private static final String MAIN = "org.apache.spark.sql.connect.service.SparkConnectServer";

  ConnectServer() throws IOException, InterruptedException {
    List<Object> command = StockSpark.command("spark-submit", "local[2]", folder.resolve("lake"));
    command.addAll(listeningOn(port));
    command.addAll(List.of("--class", MAIN, "spark-internal"));
    start(
        command.stream().map(Object::toString).toList(),
        Map.of("SPARK_LOCAL_IP", HOST, "SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1"),
        () -> true);
  }

  /** Options for spark-submit. */
  static List<String> listeningOn(int port) {
    return List.of(
        "--conf",
        "spark.connect.grpc.binding.address=" + HOST,
        "--conf",
        "spark.connect.grpc.binding.port=" + port);
  }

  String url() {
    return "sc://" + HOST + ":" + port;
  }
}
