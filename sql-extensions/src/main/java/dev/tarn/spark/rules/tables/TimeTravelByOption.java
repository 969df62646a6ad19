package dev.tarn.spark.rules.tables;

import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.source.SnapshotOptions;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Turns the read options {@code snapshot-id}, {@code as-of-timestamp}, {@code branch} and {@code
 * tag} into Spark's own time travel before the table is loaded, so that the query is bound to the
 * columns of that snapshot.
 */
final class TimeTravelByOption extends NodeRule {
  private final SparkSession spark;

  TimeTravelByOption(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (!(node instanceof UnresolvedRelation relation)
        || relation.options().isEmpty()
        || relation.isStreaming()
        || relation.options().containsKey(UnresolvedRelation.REQUIRED_WRITE_PRIVILEGES())
        || CatalogName.resolveTable(spark, relation.multipartIdentifier())
            .filter(name -> !name.isSparksOwn())
            .isEmpty()) {
      return node;
    }
    CaseInsensitiveStringMap options = SnapshotOptions.inSparkTerms(relation.options());
    if (options.equals(relation.options())) {
      return node;
    }
    UnresolvedRelation travelling =
        new UnresolvedRelation(relation.multipartIdentifier(), options, false);
    travelling.copyTagsFrom(relation);
    return travelling;
  }
}
