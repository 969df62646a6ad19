package dev.tarn.spark.compat;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A physical operator with one child. */
public abstract class UnaryPlanNode extends PlanNode {
  private static final long serialVersionUID = 1;

  protected final SparkPlan child;

  protected UnaryPlanNode(SparkPlan child) {
    this.child = child;
  }

  /** The same operator over another child. */
  protected abstract SparkPlan withChild(SparkPlan other);

  @Override
  public final Seq<SparkPlan> children() {
    return Trees.seq(List.of(child));
  }

  @Override
  public final SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return withChild(children.head());
  }
}
