package dev.tarn.spark.rules.scan;

import dev.tarn.format.scan.ScanPlan;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * A guess at an operator's rows, which takes every join to follow a foreign key. It only decides
 * which side of a join runs first, so a wrong one costs a little time and never memory.
 *
 * @param unfiltered how many rows there would be without any filter
 */
record RowEstimate(double rows, double unfiltered) {
  private static final double FILTER_KEEPS = 0.25;
  private static final double ROWS_PER_GROUP = 4;
  private static final double SELECTIVE = 0.5;

  static RowEstimate of(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage) {
      RowEstimate guess = of(stage.plan());
      long counted = countedRows(stage);
      return counted < 0 ? guess : new RowEstimate(counted, Math.max(counted, guess.unfiltered));
    } else if (plan instanceof ReusedExchangeExec reused) {
      return of(reused.child());
    } else if (plan instanceof BaseJoinExec join) {
      return ofJoin(join, of(join.left()), of(join.right()));
    } else if (plan.children().isEmpty()) {
      return ofLeaf(plan);
    }
    RowEstimate input = of(plan.children().head());
    if (plan instanceof AwaitJoinKeysExec await) {
      return input.keeping(
          IntStream.range(0, await.uses().size())
              .mapToDouble(use -> of(await.source(use)).kept())
              .min()
              .orElse(1));
    } else if (plan instanceof FilterExec filter && !onlyDropsNulls(filter.condition())) {
      return input.keeping(FILTER_KEEPS);
    } else if (plan instanceof BaseAggregateExec aggregate
        && aggregate.requiredChildDistributionExpressions().isDefined()) {
      return aggregate.groupingExpressions().isEmpty()
          ? new RowEstimate(1, 1)
          : new RowEstimate(input.rows / ROWS_PER_GROUP, input.unfiltered / ROWS_PER_GROUP);
    }
    return Trees.list(plan.children()).stream()
        .skip(1)
        .map(RowEstimate::of)
        .reduce(input, RowEstimate::plus);
  }

  /** How many rows a stage has, or -1 if it has not run. */
  static long countedRows(QueryStageExec stage) {
    return stage.isMaterialized() && stage.getRuntimeStatistics().rowCount().isDefined()
        ? stage.getRuntimeStatistics().rowCount().get().longValue()
        : -1;
  }

  private static RowEstimate ofLeaf(SparkPlan leaf) {
    TarnScan scan = Lineage.tarnScanOf(leaf);
    if (scan != null) {
      ScanPlan plan = scan.plan();
      double rowsPerFile = (double) plan.recordCount() / Math.max(1, plan.tasks().size());
      return new RowEstimate(
          plan.estimatedRows(), plan.recordCount() + rowsPerFile * plan.filesSkipped());
    }
    double bytes =
        leaf.logicalLink().isDefined()
            ? leaf.logicalLink().get().stats().sizeInBytes().doubleValue()
            : Long.MAX_VALUE;
    double rows = bytes / Math.max(1, leaf.schema().defaultSize());
    return new RowEstimate(rows, rows);
  }

  private static RowEstimate ofJoin(BaseJoinExec join, RowEstimate left, RowEstimate right) {
    if (join.joinType() instanceof InnerLike) {
      return left.unfiltered >= right.unfiltered
          ? left.keeping(right.kept())
          : right.keeping(left.kept());
    } else if (join.joinType() instanceof LeftSemi$) {
      return left.keeping(right.kept());
    }
    return join.joinType() instanceof RightOuter$ ? right : left;
  }

  static boolean onlyDropsNulls(Expression condition) {
    return condition instanceof And and
        ? onlyDropsNulls(and.right()) && onlyDropsNulls(and.left())
        : condition instanceof IsNotNull;
  }

  boolean isSelective() {
    return kept() <= SELECTIVE;
  }

  private double kept() {
    return rows / Math.max(1, unfiltered);
  }

  private RowEstimate keeping(double share) {
    return new RowEstimate(rows * share, unfiltered);
  }

  private RowEstimate plus(RowEstimate other) {
    return new RowEstimate(rows + other.rows, unfiltered + other.unfiltered);
  }
}
