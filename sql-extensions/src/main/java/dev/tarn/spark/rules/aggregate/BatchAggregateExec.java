package dev.tarn.spark.rules.aggregate;

import dev.tarn.spark.compat.PlanNode;
import dev.tarn.spark.compat.Trees;
import java.util.List;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Aggregates a scan's batches into the rows that Spark's partial aggregate would give: the keys,
 * and then each function's buffer. Spark's final aggregate merges them, so a key may come more than
 * once.
 */
public final class BatchAggregateExec extends PlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Expression> keys;
  private final Seq<Expression> functions;
  private final Seq<Attribute> output;
  private final SparkPlan child;

  /** The child is a Tarn scan, whose columns the keys and aggregate functions refer to. */
  public BatchAggregateExec(
      Seq<Expression> keys, Seq<Expression> functions, Seq<Attribute> output, SparkPlan child) {
    this.keys = keys;
    this.functions = functions;
    this.output = output;
    this.child = child;
  }

  /** Whether batches can compute this, with the help of Spark's expressions or without. */
  boolean isSupported(boolean mayAskSpark) {
    return Aggregation.of(bound(keys), bound(functions), new Operands(mayAskSpark)).isPresent();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    DataType[] types =
        Trees.list(output).stream().map(Attribute::dataType).toArray(DataType[]::new);
    return child
        .executeColumnar()
        .mapPartitionsWithEvaluator(
            new Work(bound(keys), bound(functions), List.of(types)),
            ClassTag.apply(InternalRow.class));
  }

  private record Work(List<Expression> keys, List<Expression> functions, List<DataType> types)
      implements PartitionEvaluatorFactory<ColumnarBatch, InternalRow> {
    @Override
    public PartitionEvaluator<ColumnarBatch, InternalRow> createEvaluator() {
      return (partition, inputs) ->
          CollectionConverters.asScala(
              new PartialRows(
                  CollectionConverters.asJava(inputs.head()),
                  () -> Aggregation.of(keys, functions, new Operands(true)).orElseThrow(),
                  types));
    }
  }

  private List<Expression> bound(Seq<Expression> expressions) {
    return Bindings.bound(Trees.list(expressions), Trees.list(child.output()));
  }

  @Override
  protected List<Object> arguments() {
    return List.of(keys, functions, output, child);
  }

  @Override
  public Seq<SparkPlan> children() {
    return Trees.seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> newChildren) {
    return new BatchAggregateExec(keys, functions, output, newChildren.head());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }
}
