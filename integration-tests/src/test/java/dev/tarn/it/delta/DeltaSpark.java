package dev.tarn.it.delta;

import dev.tarn.it.Lake;
import io.delta.sql.DeltaSparkSessionExtension;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/** Delta's own connector, as an independent reader and writer. */
final class DeltaSpark {
  private static SparkSession session;

  private DeltaSpark() {}

  /** Runs statements in which {@code $t} stands for the Delta table in a folder. */
  static void run(Lake lake, Object folder, String... statements) {
    for (String sql : statements) {
      session(lake).sql(named(sql, folder));
    }
  }

  static List<String> rows(Lake lake, Object folder, String sql) {
    return lake.tarn().rows(session(lake).sql(named(sql, folder)));
  }

  private static String named(String sql, Object folder) {
    return sql.replace("$t", "delta.`" + folder + "`");
  }

  private static synchronized SparkSession session(Lake lake) {
    if (session == null) {
      lake.spark();
      session =
          SparkSession.builder()
              .withExtensions(new DeltaSparkSessionExtension())
              .config(
                  "spark.sql.catalog.spark_catalog",
                  "org.apache.spark.sql.delta.catalog.DeltaCatalog")
              .config("spark.databricks.delta.snapshotPartitions", "1")
              // Compiling Delta's large plans takes longer than interpreting them on a few rows.
              .config("spark.sql.codegen.wholeStage", "false")
              .create();
    }
    SparkSession.setActiveSession(session);
    return session;
  }
}
