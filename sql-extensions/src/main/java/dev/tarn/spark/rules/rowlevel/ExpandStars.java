package dev.tarn.spark.rules.rowlevel;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.Ahead;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.table.TarnTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.InsertAction;
import org.apache.spark.sql.catalyst.plans.logical.InsertStarAction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.MergeAction;
import org.apache.spark.sql.catalyst.plans.logical.MergeIntoTable;
import org.apache.spark.sql.catalyst.plans.logical.UpdateAction;
import org.apache.spark.sql.catalyst.plans.logical.UpdateStarAction;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.CharType;
import scala.Option;
import scala.collection.immutable.Seq;

/**
 * Spells out a MERGE's {@code UPDATE SET *} and {@code INSERT *} before Spark does, whose time for
 * that grows with the square of the number of columns. What does not resolve is left to Spark.
 */
final class ExpandStars extends Rule<LogicalPlan> {
  private final SparkSession session;

  ExpandStars(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof MergeIntoTable merge) || !appliesTo(merge)) {
      return plan;
    }
    // Resolved apart, the two share no attribute even if they are the same table.
    LogicalPlan target = Ahead.apart(session, merge.targetTable());
    if (!(target.collectLeaves().head() instanceof DataSourceV2Relation relation
        && relation.table() instanceof TarnTable)) {
      return plan;
    }
    LogicalPlan source = Ahead.query(session, merge.sourceTable());
    List<Assignment> all =
        source.resolved() && !isPadded(source) ? byName(target, source) : List.of();
    if (all.isEmpty()) {
      return plan;
    }
    LogicalPlan expanded =
        new MergeIntoTable(
            target,
            source,
            merge.mergeCondition(),
            expand(merge.matchedActions(), Trees.seq(all)),
            expand(merge.notMatchedActions(), Trees.seq(all)),
            merge.notMatchedBySourceActions(),
            /* withSchemaEvolution= */ false);
    expanded.copyTagsFrom(plan);
    return expanded;
  }

  private boolean appliesTo(MergeIntoTable merge) {
    return !merge.withSchemaEvolution()
        && Stream.concat(
                Trees.list(merge.matchedActions()).stream(),
                Trees.list(merge.notMatchedActions()).stream())
            .anyMatch(
                action -> action instanceof UpdateStarAction || action instanceof InsertStarAction)
        && merge.targetTable().collectLeaves().head() instanceof UnresolvedRelation named
        && CatalogName.resolveTable(session, named.multipartIdentifier()).isPresent();
  }

  /** Analysis pads a table's CHAR columns, which hides its metadata columns from the clauses. */
  private static boolean isPadded(LogicalPlan source) {
    return CharVarcharUtils.getRawSchema(source.schema())
        .existsRecursively(CharType.class::isInstance);
  }

  /** An assignment for each of the target's columns, or none if the source lacks one. */
  private List<Assignment> byName(LogicalPlan target, LogicalPlan source) {
    List<Assignment> assignments = new ArrayList<>();
    for (Attribute column : Trees.list(target.output())) {
      Option<NamedExpression> found =
          source.resolve(Trees.seq(List.of(column.name())), conf().resolver());
      if (found.isEmpty() || !(found.get() instanceof Attribute value)) {
        return List.of();
      }
      assignments.add(new Assignment(column, value));
    }
    return assignments;
  }

  private static Seq<MergeAction> expand(Seq<MergeAction> actions, Seq<Assignment> all) {
    return Trees.seq(Trees.list(actions).stream().map(action -> expand(action, all)).toList());
  }

  private static MergeAction expand(MergeAction action, Seq<Assignment> all) {
    if (action instanceof UpdateStarAction) {
      return new UpdateAction(action.condition(), all, /* fromStar= */ true);
    }
    return action instanceof InsertStarAction ? new InsertAction(action.condition(), all) : action;
  }
}
