package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.PlanNode;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.write.BatchRow;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Stands in for Spark's conversion of batches to rows: each batch becomes one {@link BatchRow}. */
public final class BatchesExec extends PlanNode {
  private static final long serialVersionUID = 1L;

  private final SparkPlan child;
  private final Seq<Attribute> output;
  private final List<Integer> ordinals;

  /** Public, since Spark copies plan nodes by reflection. */
  public BatchesExec(SparkPlan child, Seq<Attribute> output, List<Integer> ordinals) {
    this.child = child;
    this.output = output;
    this.ordinals = ordinals;
  }

  private record ToRow(List<Integer> ordinals)
      implements Function1<ColumnarBatch, InternalRow>, Serializable {
    @Override
    public InternalRow apply(ColumnarBatch batch) {
      return new BatchRow(batch, ordinals);
    }
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child.executeColumnar().map(new ToRow(ordinals), ClassTag.apply(InternalRow.class));
  }

  @Override
  public String nodeName() {
    return "TarnBatches";
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Seq<SparkPlan> children() {
    return Trees.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new BatchesExec(children.head(), output, ordinals);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child, output, ordinals);
  }
}
