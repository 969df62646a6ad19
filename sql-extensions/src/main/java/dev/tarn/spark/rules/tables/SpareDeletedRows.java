package dev.tarn.spark.rules.tables;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rowlevel.RowLevelChange;
import dev.tarn.spark.rules.NodeRule;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CheckInvariant;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.catalyst.util.RowDeltaUtils;
import org.apache.spark.sql.types.DataTypes;

/**
 * Spark sends a MERGE's deletions to the writer as rows of nulls, and tests CHECK constraints on
 * those too, so that {@code CHECK (x IS NOT NULL)} would forbid deleting. This rule tests only the
 * rows that are stored.
 */
final class SpareDeletedRows extends NodeRule {
  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof WriteDelta write
        && write.operation() instanceof RowLevelChange
        && write.query() instanceof Filter checks
        && !(checks.condition() instanceof If)
        && checks.condition().exists(CheckInvariant.class::isInstance)) {
      Attribute operation =
          Trees.list(checks.output()).stream()
              .filter(column -> column.name().equals(RowDeltaUtils.OPERATION_COLUMN()))
              .findFirst()
              .orElseThrow();
      Expression isDeletion =
          new EqualTo(
              operation, new Literal(RowDeltaUtils.DELETE_OPERATION(), DataTypes.IntegerType));
      return write.withNewChildren(
          Trees.seq(
              List.of(
                  new Filter(
                      new If(isDeletion, Literal.TrueLiteral(), checks.condition()),
                      checks.child()))));
    }
    return node;
  }
}
