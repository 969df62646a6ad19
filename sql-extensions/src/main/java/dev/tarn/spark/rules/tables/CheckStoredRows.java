package dev.tarn.spark.rules.tables;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rowlevel.InsertOnlyTarget;
import dev.tarn.spark.rowlevel.RowLevelChange;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CheckInvariant;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SparkPartitionID;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataTypes;

/**
 * Has CHECK constraints test only the rows that are stored. Spark states them as a filter, which
 * its optimizer moves below joins and subqueries, to rows that those would drop. It also tests a
 * MERGE's deletions, which are rows of nulls.
 */
final class CheckStoredRows extends NodeRule {
  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof V2WriteCommand write
        && isTarns(write)
        && write.query() instanceof Filter checks
        && checks.condition().exists(CheckInvariant.class::isInstance)
        && checks.condition().deterministic()) {
      Expression condition =
          write instanceof WriteDelta
              ? new Or(isDeletion(checks), checks.condition())
              : checks.condition();
      return node.withNewChildren(
          Trees.seq(List.of(new Filter(keptInPlace(condition), checks.child()))));
    }
    return node;
  }

  private static boolean isTarns(V2WriteCommand write) {
    return write instanceof WriteDelta delta
        ? delta.operation() instanceof RowLevelChange
        : write.table() instanceof DataSourceV2Relation relation
            && (relation.table() instanceof TarnTable
                || relation.table() instanceof InsertOnlyTarget);
  }

  private static Expression isDeletion(LogicalPlan rows) {
    Attribute operation =
        Trees.list(rows.output()).stream()
            .filter(column -> column.name().equals(RowDeltaUtils.OPERATION_COLUMN()))
            .findFirst()
            .orElseThrow();
    return new EqualTo(
        operation, new Literal(RowDeltaUtils.DELETE_OPERATION(), DataTypes.IntegerType));
  }

  /** Adds a term that is always false, and that the optimizer takes for non-deterministic. */
  private static Expression keptInPlace(Expression condition) {
    return new Or(
        new LessThan(new SparkPartitionID(), new Literal(0, DataTypes.IntegerType)), condition);
  }
}
