package dev.tarn.spark.procedure.api;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;
import scala.jdk.javaapi.CollectionConverters;

/** Dotted names, as users type them and as Spark resolves them. */
public final class SqlNames {
  private static final String CATALOG_PREFIX = "spark.sql.catalog.";
  private static final String SESSION_CATALOG = "spark_catalog";

  private SqlNames() {}

  /** Splits a name such as {@code shop.`order lines`} into its parts. */
  public static List<String> parse(String name) {
    return CollectionConverters.asJava(new CatalystSqlParser().parseMultipartIdentifier(name));
  }

  /** Completes a table's name from the session's current catalog and namespace. */
  public static List<String> qualify(SparkSession spark, List<String> name) {
    return qualify(spark, spark.catalog().currentCatalog(), name);
  }

  /** Completes a table's name, taking it to be in {@code catalog} unless it names another. */
  static List<String> qualify(SparkSession spark, String catalog, List<String> name) {
    if (name.size() > 1 && isCatalog(spark, name.get(0))) {
      return name;
    }
    List<String> qualified = new ArrayList<>(List.of(catalog));
    if (name.size() == 1 && catalog.equals(spark.catalog().currentCatalog())) {
      String namespace = spark.catalog().currentDatabase();
      qualified.addAll(namespace.isEmpty() ? List.of() : parse(namespace));
    }
    qualified.addAll(name);
    return qualified;
  }

  public static boolean isTarnCatalog(SparkSession spark, String catalog) {
    return spark.conf().get(CATALOG_PREFIX + catalog, "").strip().startsWith("dev.tarn.spark.");
  }

  private static boolean isCatalog(SparkSession spark, String name) {
    return name.equalsIgnoreCase(SESSION_CATALOG) || spark.conf().contains(CATALOG_PREFIX + name);
  }
}
