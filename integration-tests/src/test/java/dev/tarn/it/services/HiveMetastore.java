package dev.tarn.it.services;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;

/** The Hive metastore that PySpark ships, as a Thrift server over a database in memory. */
public final class HiveMetastore extends Server {
  HiveMetastore() throws IOException, InterruptedException {
    start(
        Jvm.source(
            Stream.of(Jvm.sparkJars()),
            "ThriftMetastore.java",
            String.valueOf(port),
            folder.toString()),
        Map.of(),
        () -> true);
  }

  public String uri() {
    return "thrift://" + HOST + ":" + port;
  }
}
