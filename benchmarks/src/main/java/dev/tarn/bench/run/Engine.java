package dev.tarn.bench.run;

import java.util.Locale;
import java.util.Map;

/** What is timed. Tarn runs on its defaults, and the peers on their faster settings. */
public enum Engine {
  PARQUET,
  ICEBERG,
  DELTA,
  TARN;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether its tables are Iceberg tables, in catalogs of their own. */
  public boolean usesIcebergFormat() {
    return this == TARN || this == ICEBERG;
  }

  public Map<String, String> sessionSettings() {
    return switch (this) {
      case PARQUET -> Map.of();
      case TARN -> Map.of("spark.sql.extensions", "dev.tarn.spark.TarnExtensions");
      case ICEBERG ->
          Map.of(
              "spark.sql.extensions",
              "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
      case DELTA ->
          Map.of(
              "spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension",
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog",
              "spark.databricks.delta.snapshotPartitions", "2");
    };
  }

  Map<String, String> tableProperties(int tarnFormatVersion) {
    return switch (this) {
      case PARQUET -> Map.of();
      case TARN -> Map.of("format-version", Integer.toString(tarnFormatVersion));
      case DELTA -> Map.of("delta.enableDeletionVectors", "true");
      case ICEBERG ->
          Map.of(
              "format-version", "3",
              "write.delete.mode", "merge-on-read",
              "write.update.mode", "merge-on-read",
              "write.merge.mode", "merge-on-read",
              // With its default of 4, some of eight writers give up.
              "commit.retry.num-retries", "100");
    };
  }
}
