package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.ScanRequest;
import dev.tarn.spark.scan.TarnScan;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** Follows a column down a physical plan. */
final class Lineage {
  private Lineage() {}

  /**
   * The column of a one-child operator's input that {@code column} repeats, provided that input
   * rows with one value in it affect only output rows with that value. Otherwise null.
   */
  static @Nullable Attribute inputOf(SparkPlan operator, Attribute column) {
    if (operator instanceof ProjectExec project) {
      return definition(project.projectList(), column);
    } else if (operator instanceof BaseAggregateExec aggregate) {
      Attribute group = definition(aggregate.resultExpressions(), column);
      return group == null ? null : definition(aggregate.groupingExpressions(), group);
    }
    return operator instanceof FilterExec
            || operator instanceof SortExec
            || operator instanceof Exchange
        ? column
        : null;
  }

  private static @Nullable Attribute definition(Seq<NamedExpression> outputs, Attribute column) {
    for (NamedExpression output : Trees.list(outputs)) {
      if (output.exprId().equals(column.exprId())) {
        return columnOf(Trees.unaliased(output));
      }
    }
    return null;
  }

  /** The column whose values an expression has, if it does no more than widen an int to a long. */
  static @Nullable Attribute columnOf(Expression expression) {
    if (expression instanceof Cast cast
        && cast.dataType().equals(DataTypes.LongType)
        && cast.child().dataType().equals(DataTypes.IntegerType)) {
      return columnOf(cast.child());
    }
    return expression instanceof Attribute column ? column : null;
  }

  /** Where a plan outputs a column, or -1. */
  static int ordinalOf(SparkPlan plan, Attribute column) {
    return plan.output().indexWhere(each -> each.exprId().equals(column.exprId()));
  }

  /** The Tarn scan of a query that this operator runs, if it is one. */
  static @Nullable TarnScan tarnScanOf(SparkPlan operator) {
    return operator instanceof BatchScanExec exec
            && exec.scan() instanceof TarnScan scan
            && scan.request().purpose() == ScanRequest.Purpose.QUERY
        ? scan
        : null;
  }

  /** The scan of a Tarn table, for only the rows that also match {@code filter}. */
  static SparkPlan narrowed(BatchScanExec exec, dev.tarn.format.expression.Expression filter) {
    TarnScan narrower = new TarnScan(((TarnScan) exec.scan()).request().where(filter));
    return Trees.<SparkPlan, Scan>withArgument(exec, Scan.class, narrower);
  }
}
