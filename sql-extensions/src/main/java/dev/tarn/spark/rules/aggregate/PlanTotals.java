package dev.tarn.spark.rules.aggregate;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.planning.PhysicalAggregation;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.ReturnAnswer;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.aggregate.AggUtils;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.collection.immutable.Seq;

/** Plans a query that is one row of aggregates over a Tarn table as a {@link TotalsExec}. */
public final class PlanTotals extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    return Trees.seq(
        plan instanceof ReturnAnswer root
                && root.child() instanceof Aggregate aggregate
                && aggregate.groupingExpressions().isEmpty()
                && isScan(aggregate.child())
                && aggregate.expressions().forall(PlanTotals::needsNoTask)
                && ReadOptions.inSession(ReadOptions.BATCH_AGGREGATES)
            ? totals(aggregate)
            : List.of());
  }

  private List<SparkPlan> totals(Aggregate aggregate) {
    var parts = PhysicalAggregation.unapply(aggregate).get();
    if (!parts._2().forall(PlanTotals::mergesByExpressions)) {
      return List.of();
    }
    SparkPlan bySpark =
        AggUtils.planAggregateWithoutDistinct(
                parts._1(), parts._2(), parts._3(), planLater(parts._4()))
            .head();
    return bySpark instanceof BaseAggregateExec last
            && bySpark.children().head() instanceof BaseAggregateExec first
            && first.requiredChildDistributionExpressions().isEmpty()
        ? List.of(
            new TotalsExec(
                last.aggregateExpressions(), last.resultExpressions(), (SparkPlan) first))
        : List.of();
  }

  private static boolean isScan(LogicalPlan plan) {
    return plan instanceof Project || plan instanceof Filter
        ? isScan(plan.children().head())
        : plan instanceof DataSourceV2ScanRelation relation && relation.scan() instanceof TarnScan;
  }

  private static boolean needsNoTask(Expression expression) {
    return expression.deterministic() && !SubqueryExpression.hasSubquery(expression);
  }

  private static boolean mergesByExpressions(AggregateExpression call) {
    return !call.isDistinct() && call.aggregateFunction() instanceof DeclarativeAggregate;
  }
}
