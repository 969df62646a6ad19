package dev.tarn.spark.rules.scan;

import dev.tarn.format.expression.Expressions;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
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
    Expression rechecked = Literal.TrueLiteral();
    if (rows instanceof FilterExec filter) {
      rechecked = filter.condition();
      rows = filter.child();
    }
    if (rows instanceof ColumnarToRowExec transition
        && transition.child() instanceof BatchScanExec exec
        && DriverRead.suits(exec)
        && alwaysHolds(rechecked, (TarnScan) exec.scan())) {
      return new DriverReadExec(plan);
    }
    return plan;
  }

  /** Spark tests join keys for NULL again above a scan that has already dropped those rows. */
  private static boolean alwaysHolds(Expression condition, TarnScan scan) {
    if (condition instanceof And and) {
      return alwaysHolds(and.right(), scan) && alwaysHolds(and.left(), scan);
    } else if (condition instanceof IsNotNull test && test.child() instanceof Attribute column) {
      return scan.request()
          .projection()
          .findField(List.of(column.name()))
          .filter(field -> Expressions.rejectsNull(scan.pushedFilter(), field.id()))
          .isPresent();
    }
    return condition.equals(Literal.TrueLiteral());
  }

  private static boolean picksColumns(ProjectExec project) {
    return project.projectList().forall(each -> Trees.unaliased(each) instanceof Attribute);
  }
}
