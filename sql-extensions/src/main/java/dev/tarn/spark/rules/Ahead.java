package dev.tarn.spark.rules;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.AnalysisContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.jdk.javaapi.CollectionConverters;

/** Resolves the parts of a statement for rules that run before Spark has resolved anything. */
public final class Ahead {
  private Ahead() {}

  /** The query, analysed as far as it can be on its own. */
  public static LogicalPlan query(SparkSession spark, LogicalPlan query) {
    return query.resolved() ? query : spark.sessionState().analyzer().execute(query);
  }

  /** Only looks the table up: analysis would take it to be read, and pad its CHAR columns. */
  public static LogicalPlan target(SparkSession spark, LogicalPlan table) {
    return spark.sessionState().analyzer().ResolveRelations().apply(table);
  }

  /**
   * Looks a table up for one mention alone. Spark gives every mention in a statement the options of
   * the one that it looked up first.
   */
  public static LogicalPlan apart(SparkSession spark, LogicalPlan table) {
    return without(AnalysisContext.get().relationCache(), () -> target(spark, table));
  }

  private static <K, V> LogicalPlan without(
      scala.collection.mutable.Map<K, V> cache, Supplier<LogicalPlan> lookUp) {
    Map<K, V> entries = CollectionConverters.asJava(cache);
    Map<K, V> before = new HashMap<>(entries);
    entries.clear();
    try {
      return lookUp.get();
    } finally {
      entries.clear();
      entries.putAll(before);
    }
  }
}
