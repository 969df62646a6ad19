package dev.tarn.spark.rules.rows;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import dev.tarn.spark.rules.compute.Bindings;
import dev.tarn.spark.rules.compute.Extraction;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Gives columns of a Tarn scan, or parts of them, as rows, byte for byte as Spark would build them.
 */
public final class BatchRowsExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<NamedExpression> columns;

  /** Each column is an {@link Extraction} from the scan's, perhaps under another name. */
  public BatchRowsExec(Seq<NamedExpression> columns, SparkPlan child) {
    super(child);
    this.columns = columns;
  }

  /** Whether batches can give these columns. */
  boolean isSupported() {
    return bound().stream()
        .allMatch(
            column ->
                ValueEncoder.supports(column.dataType()) && Extraction.of(column).isPresent());
  }

  private List<Expression> bound() {
    return Bindings.bound(
        Trees.list(columns).stream().map(Trees::unaliased).toList(), Trees.list(child.output()));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .executeColumnar()
        .mapPartitionsWithEvaluator(new Work(bound()), ClassTag.apply(InternalRow.class));
  }

  private record Work(List<Expression> columns)
      implements PartitionEvaluatorFactory<ColumnarBatch, InternalRow> {
    @Override
    public PartitionEvaluator<ColumnarBatch, InternalRow> createEvaluator() {
      return (partition, inputs) -> new RowIterator(inputs.head(), columns);
    }
  }

  @Override
  protected List<Object> arguments() {
    return List.of(columns, child);
  }

  @Override
  protected SparkPlan withChild(SparkPlan other) {
    return new BatchRowsExec(columns, other);
  }

  @Override
  public Seq<Attribute> output() {
    return Trees.attributes(columns);
  }

  @Override
  public Partitioning outputPartitioning() {
    return columns.equals(child.output()) ? child.outputPartitioning() : super.outputPartitioning();
  }
}
