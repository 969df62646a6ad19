package dev.tarn.spark.compat;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** What Scala's compiler writes for a physical operator that is a case class, spelled out once. */
public abstract class PlanNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  /**
   * The arguments of the subclass's one public constructor. Spark compares, copies and prints
   * operators by these, and finds expressions among them if they are held in Scala collections.
   */
  protected abstract List<Object> arguments();

  @Override
  public final int productArity() {
    return arguments().size();
  }

  @Override
  public final Object productElement(int index) {
    return arguments().get(index);
  }

  @Override
  public final boolean canEqual(Object other) {
    return other instanceof PlanNode && other.getClass() == getClass();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PlanNode node && canEqual(node) && arguments().equals(node.arguments());
  }

  @Override
  public final int hashCode() {
    return arguments().hashCode();
  }
}
