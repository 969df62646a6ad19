package dev.tarn.format.settings;

import java.util.Map;
import java.util.TreeMap;

/** The options of a catalog, which Spark takes from {@code spark.sql.catalog.<name>.*}. */
public final class CatalogOptions {
  /** Where a catalog keeps its pointers. */
  public enum Type {
    JDBC,
    HADOOP,
    REST,
    HIVE
  }

  public static final Setting<Type> TYPE =
      Setting.choice(
          "type",
          Type.class,
          null,
          """
          The kind of catalog. If unset: hive when there is a uri, else embedded SQLite for a \
          local warehouse, else hadoop.\
          """);

  public static final Setting<String> IMPLEMENTATION =
      Setting.text(
          "catalog-impl",
          null,
          "In place of type: the class name of Iceberg's JDBC, Hadoop, REST or Hive catalog.");

  public static final Setting<String> WAREHOUSE =
      Setting.text("warehouse", null, "It is the folder that holds the catalog's tables.");

  public static final Setting<String> URI =
      Setting.text("uri", null, "It is the address of the catalog's database or server.");

  public static final Setting<String> JDBC_CATALOG_NAME =
      Setting.text(
          "tarn.catalog-name",
          null,
          "The catalog's name inside a shared database, if that is not its name in Spark.");

  private CatalogOptions() {}

  /** The options whose keys start with {@code prefix}, without it. */
  public static Map<String, String> withPrefix(Map<String, String> options, String prefix) {
    Map<String, String> found = new TreeMap<>();
    options.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
