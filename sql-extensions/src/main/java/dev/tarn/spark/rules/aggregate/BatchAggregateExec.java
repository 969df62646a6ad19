package dev.tarn.spark.rules.aggregate;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import dev.tarn.spark.rules.compute.Bindings;
import dev.tarn.spark.rules.compute.RowEvaluator;
import dev.tarn.spark.rules.scan.DriverRead;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * Aggregates a scan's batches into the rows that Spark's partial aggregate would give: the keys,
 * and then each function's buffer. Spark's final aggregate merges them, so a key may come more than
 * once.
 */
public final class BatchAggregateExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<Expression> keys;
  private final Seq<Expression> functions;
  private final Seq<Attribute> output;

  /** The child is a Tarn scan, whose columns the keys and aggregate functions refer to. */
  public BatchAggregateExec(
      Seq<Expression> keys, Seq<Expression> functions, Seq<Attribute> output, SparkPlan child) {
    super(child);
    this.keys = keys;
    this.functions = functions;
    this.output = output;
  }

  /** Whether batches can compute this, with the help of Spark's expressions or without. */
  boolean isSupported(boolean mayAskSpark) {
    return Aggregation.of(bound(keys), bound(functions), new Operands(mayAskSpark)).isPresent();
  }

  /** Whether some key or argument is far quicker on batches, even with Spark's help. */
  boolean speedsUpArguments() {
    return Stream.concat(bound(keys).stream(), bound(functions).stream())
        .anyMatch(RowEvaluator::speedsUp);
  }

  /**
   * All the rows, if the scan is small enough that the driver reads it sooner than a job starts.
   */
  @Nullable List<InternalRow> rowsFromDriver() {
    // Spark's expressions may need a task.
    if (!(child instanceof BatchScanExec scan && DriverRead.suits(scan) && isSupported(false))) {
      return null;
    }
    Work work = work();
    DriverRead read = new DriverRead(scan);
    List<InternalRow> partials =
        read.eachPartition(
            batches -> {
              List<InternalRow> rows = new ArrayList<>();
              work.rowsOf(batches).forEachRemaining(row -> rows.add(row.copy()));
              return rows;
            });
    read.report();
    return partials;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .executeColumnar()
        .mapPartitionsWithEvaluator(work(), ClassTag.apply(InternalRow.class));
  }

  private Work work() {
    List<DataType> types = Trees.list(output).stream().map(Attribute::dataType).toList();
    return new Work(bound(keys), bound(functions), types);
  }

  private record Work(List<Expression> keys, List<Expression> functions, List<DataType> types)
      implements PartitionEvaluatorFactory<ColumnarBatch, InternalRow> {
    @Override
    public PartitionEvaluator<ColumnarBatch, InternalRow> createEvaluator() {
      return (partition, inputs) ->
          CollectionConverters.asScala(rowsOf(CollectionConverters.asJava(inputs.head())));
    }

    Iterator<InternalRow> rowsOf(Iterator<ColumnarBatch> batches) {
      return new PartialRows(
          batches, () -> Aggregation.of(keys, functions, new Operands(true)).orElseThrow(), types);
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
  protected SparkPlan withChild(SparkPlan other) {
    return new BatchAggregateExec(keys, functions, output, other);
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
