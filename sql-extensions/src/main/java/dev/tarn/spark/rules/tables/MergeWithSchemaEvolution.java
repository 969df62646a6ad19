package dev.tarn.spark.rules.tables;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.table.EvolvingCatalog;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias$;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.Option;

/**
 * Spark alters the target of {@code MERGE WITH SCHEMA EVOLUTION} while it analyzes the statement.
 * This rule binds the target to an {@link EvolvingCatalog} first, so that the new columns are
 * committed with the rows, or not at all.
 */
final class MergeWithSchemaEvolution extends NodeRule {
  private final SparkSession spark;

  MergeWithSchemaEvolution(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof MergeIntoTable merge && merge.withSchemaEvolution()) {
      return merge.withNewChildren(
          Trees.seq(List.of(bind(merge.targetTable()), merge.sourceTable())));
    }
    return node;
  }

  private LogicalPlan bind(LogicalPlan target) {
    if (target instanceof SubqueryAlias alias) {
      return new SubqueryAlias(alias.identifier(), bind(alias.child()));
    }
    if (target instanceof UnresolvedRelation relation) {
      return CatalogName.resolveTable(spark, relation.multipartIdentifier())
          .flatMap(MergeWithSchemaEvolution::evolving)
          .orElse(target);
    }
    return target;
  }

  private static Optional<LogicalPlan> evolving(CatalogName name) {
    return name.findTable()
        .map(
            table -> {
              EvolvingCatalog catalog = new EvolvingCatalog(table.handle());
              LogicalPlan relation =
                  DataSourceV2Relation.create(
                      catalog.loadTable(name.identifier()),
                      Option.<CatalogPlugin>apply(catalog),
                      Option.apply(name.identifier()));
              return SubqueryAlias$.MODULE$.apply(Trees.seq(name.parts()), relation);
            });
  }
}
