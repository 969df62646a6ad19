package dev.tarn.spark.rules.scan;

import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;

/** Marks the small scans whose rows go straight to the driver, as a result or to be broadcast. */
final class PlanDriverReads extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return plan instanceof BroadcastExchangeExec || plan instanceof CollectLimitExec
            ? plan.mapChildren(PlanDriverReads::marked)
            : marked(plan);
      }
    };
  }

  private static SparkPlan marked(SparkPlan plan) {
    SparkPlan rows =
        plan instanceof ProjectExec project && picksColumns(project) ? project.child() : plan;
    if (rows instanceof ColumnarToRowExec transition
        && transition.child() instanceof BatchScanExec exec
        && Lineage.tarnScanOf(exec) != null
        && exec.runtimeFilters().isEmpty()
        && DriverRead.suits((TarnScan) exec.scan())
        && ReadOptions.inSession(ReadOptions.DRIVER_READS)) {
      return new DriverReadExec(plan);
    }
    return plan;
  }

  private static boolean picksColumns(ProjectExec project) {
    return project
        .projectList()
        .forall(each -> (each instanceof Alias alias ? alias.child() : each) instanceof Attribute);
  }
}
