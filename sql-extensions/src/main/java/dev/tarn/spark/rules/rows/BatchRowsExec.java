package dev.tarn.spark.rules.rows;

import dev.tarn.spark.compat.PlanNode;
import dev.tarn.spark.compat.Trees;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Gives some columns of a Tarn scan as rows, byte for byte as Spark would build them. */
public final class BatchRowsExec extends PlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Attribute> output;
  private final SparkPlan child;

  /** The output is any of the scan's columns, in any order. */
  public BatchRowsExec(Seq<Attribute> output, SparkPlan child) {
    this.output = output;
    this.child = child;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<ExprId> scanned = Trees.list(child.output()).stream().map(Attribute::exprId).toList();
    List<Attribute> columns = Trees.list(output);
    Work work =
        new Work(
            columns.stream().map(column -> scanned.indexOf(column.exprId())).toList(),
            columns.stream().map(Attribute::dataType).toList());
    return child
        .executeColumnar()
        .mapPartitionsWithEvaluator(work, ClassTag.apply(InternalRow.class));
  }

  private record Work(List<Integer> ordinals, List<DataType> types)
      implements PartitionEvaluatorFactory<ColumnarBatch, InternalRow> {
    @Override
    public PartitionEvaluator<ColumnarBatch, InternalRow> createEvaluator() {
      return (partition, inputs) -> new RowIterator(inputs.head(), ordinals, types);
    }
  }

  @Override
  protected List<Object> arguments() {
    return List.of(output, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Trees.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
    return new BatchRowsExec(output, newChildren.head());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Partitioning outputPartitioning() {
    return output.equals(child.output()) ? child.outputPartitioning() : super.outputPartitioning();
  }
}
