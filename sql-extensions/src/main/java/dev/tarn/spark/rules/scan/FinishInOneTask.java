package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/**
 * Sorts an aggregate in the task that finishes it, once its shuffle has turned out to be tiny.
 * Spark would run one job to sample those few rows, and another to shuffle them again.
 */
final class FinishInOneTask extends Rule<LogicalPlan> {
  private static final long MAX_BYTES = 4 << 20;

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.exists(node -> node instanceof Sort) && ScanRules.isTuned(plan)
        ? Trees.rewriteUp(
            plan,
            node ->
                node instanceof Sort sort && sort.global()
                    ? sort.mapChildren(FinishInOneTask::gathered)
                    : node)
        : plan;
  }

  private static LogicalPlan gathered(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter || plan instanceof Aggregate) {
      return plan.mapChildren(FinishInOneTask::gathered);
    }
    boolean tiny =
        plan instanceof LogicalQueryStage logical
            && logical.physicalPlan() instanceof BaseAggregateExec aggregate
            && aggregate.child() instanceof ShuffleQueryStageExec stage
            && stage.isMaterialized()
            && stage.getRuntimeStatistics().sizeInBytes().longValue() <= MAX_BYTES;
    return tiny ? new Repartition(1, false, plan) : plan;
  }
}
