package dev.tarn.spark.rules;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import scala.PartialFunction;

/** An analyzer rule that looks at each node of a plan on its own, children first. */
public abstract class NodeRule extends Rule<LogicalPlan> {
  /** Returns the node's replacement, or the node itself. */
  protected abstract LogicalPlan rewrite(LogicalPlan node);

  @Override
  public final LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(PartialFunction.fromFunction(this::rewrite));
  }
}
