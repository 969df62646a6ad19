package dev.tarn.spark.source;

import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.compat.Trees;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CacheManager;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Spark's cache of named tables, which all sessions share and which stands in for the catalog while
 * a table is in it.
 */
public final class CachedTables {
  private CachedTables() {}

  /** Drops the table from the cache if the version there is not one that may be used. */
  public static void dropIf(
      SparkSession spark,
      String catalogName,
      TableName table,
      Predicate<DataSourceV2Relation> unfit) {
    CacheManager cache = spark.sharedState().cacheManager();
    if (cache.isEmpty()) {
      return;
    }
    Option<LogicalPlan> cached =
        cache.lookupCachedTable(nameOf(catalogName, table), SQLConf.get().resolver());
    if (cached.isDefined()
        && cached.get().collectLeaves().head() instanceof DataSourceV2Relation relation
        && unfit.test(relation)) {
      drop(spark, catalogName, table);
    }
  }

  static void drop(SparkSession spark, String catalogName, TableName table) {
    spark
        .sharedState()
        .cacheManager()
        .uncacheTableOrView(
            spark, nameOf(catalogName, table), /* cascade= */ true, /* blocking= */ false);
  }

  private static Seq<String> nameOf(String catalogName, TableName table) {
    return Trees.seq(Stream.concat(Stream.of(catalogName), table.parts().stream()).toList());
  }
}
