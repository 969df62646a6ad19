package dev.tarn.spark.source;

import dev.tarn.format.settings.Setting;

/** The catalog options that concern Spark, whatever the type of catalog. */
public final class SparkCatalogOptions {
  public static final Setting<String> DEFAULT_NAMESPACE =
      Setting.text("default-namespace", null, "The namespace that USE of the catalog starts in.");
  public static final Setting<Boolean> NULLABLE_QUERY_SCHEMA =
      Setting.flag(
          "use-nullable-query-schema",
          true,
          "Whether CREATE TABLE AS SELECT makes every column nullable, or keeps the query's NOT"
              + " NULL.");
  public static final Setting<String> TABLE_DEFAULT =
      Setting.text(
          "table-default.",
          null,
          "Followed by a table property: its value for new tables that do not set it.");
  public static final Setting<String> TABLE_OVERRIDE =
      Setting.text(
          "table-override.",
          null,
          "Followed by a table property: its value for new tables, whatever they set.");

  private SparkCatalogOptions() {}
}
