package dev.tarn.spark.rules.tables;

import dev.tarn.format.settings.Setting;
import dev.tarn.spark.rules.Ahead;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.source.ReadOptions;
import dev.tarn.spark.source.SnapshotOptions;
import dev.tarn.spark.source.StreamOptions;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Turns the read options {@code snapshot-id}, {@code as-of-timestamp}, {@code branch} and {@code
 * tag} into Spark's own time travel before the table is loaded, so that the query is bound to the
 * columns of that snapshot. A read of a range of commits is loaded at once, with its own options.
 */
final class TimeTravelByOption extends NodeRule {
  private static final List<Setting<Long>> RANGE =
      List.of(
          ReadOptions.START_SNAPSHOT_ID,
          ReadOptions.END_SNAPSHOT_ID,
          StreamOptions.START_TIMESTAMP,
          StreamOptions.END_TIMESTAMP);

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
    boolean isRange = RANGE.stream().anyMatch(end -> relation.options().containsKey(end.name()));
    return isRange ? Ahead.apart(spark, inSparkTerms(relation)) : inSparkTerms(relation);
  }

  private static UnresolvedRelation inSparkTerms(UnresolvedRelation relation) {
    CaseInsensitiveStringMap options = SnapshotOptions.inSparkTerms(relation.options());
    if (options.equals(relation.options())) {
      return relation;
    }
    UnresolvedRelation travelling =
        new UnresolvedRelation(relation.multipartIdentifier(), options, false);
    travelling.copyTagsFrom(relation);
    return travelling;
  }
}
