package dev.tarn.spark.rules.views;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.rules.NodeRule;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.View;

/**
 * Spark labels every view that it expands as one of {@code spark_catalog}. This puts its own
 * catalog back, so that {@code lake.shop.v.column} resolves.
 */
final class ViewAliases extends NodeRule {
  private static final String SESSION_CATALOG = "spark_catalog";

  private final SparkSession spark;

  ViewAliases(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof SubqueryAlias alias
        && alias.child() instanceof View view
        && alias.identifier().qualifier().headOption().contains(SESSION_CATALOG)) {
      TableIdentifier name = view.desc().identifier();
      if (name.catalog().isDefined()
          && !name.catalog().contains(SESSION_CATALOG)
          && SqlNames.isTarnCatalog(spark, name.catalog().get())) {
        List<String> qualifier =
            Stream.concat(
                    Stream.of(name.catalog().get()), Stream.of(name.database().get().split("\\.")))
                .toList();
        return new SubqueryAlias(new AliasIdentifier(name.table(), Trees.seq(qualifier)), view);
      }
    }
    return node;
  }
}
