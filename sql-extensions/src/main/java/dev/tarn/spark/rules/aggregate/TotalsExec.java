package dev.tarn.spark.rules.aggregate;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import dev.tarn.spark.rules.compute.Bindings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedMutableProjection;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.MutableProjection;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * The second half of an aggregate without groups, done on the driver with Spark's own expressions.
 * Each task gives one row, so this saves a shuffle, a second job and the adaptive planning between.
 */
public final class TotalsExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1;

  private final Seq<AggregateExpression> calls;
  private final Seq<NamedExpression> results;

  /** The child gives the calls' buffers, and the results refer to the calls' result attributes. */
  public TotalsExec(Seq<AggregateExpression> calls, Seq<NamedExpression> results, SparkPlan child) {
    super(child);
    this.calls = calls;
    this.results = results;
  }

  @Override
  public InternalRow[] executeCollect() {
    List<Attribute> buffers = each(DeclarativeAggregate::aggBufferAttributes);
    List<Attribute> merging = new ArrayList<>(buffers);
    merging.addAll(each(DeclarativeAggregate::inputAggBufferAttributes));

    InternalRow buffer =
        project(each(DeclarativeAggregate::initialValues), List.of(), InternalRow.empty());
    if (!buffers.stream().allMatch(column -> UnsafeRow.isMutable(column.dataType()))) {
      buffer =
          new GenericInternalRow(
              Trees.list(
                      buffer.toSeq(Trees.seq(buffers.stream().map(Attribute::dataType).toList())))
                  .toArray());
    }
    MutableProjection merge =
        InterpretedMutableProjection.createProjection(
                Trees.seq(Bindings.bound(each(DeclarativeAggregate::mergeExpressions), merging)))
            .target(buffer);
    for (InternalRow partial : partialRows()) {
      merge.apply(new JoinedRow(buffer, partial));
    }
    InternalRow values =
        project(each(call -> Trees.seq(List.of(call.evaluateExpression()))), buffers, buffer);
    List<Expression> columns = Trees.list(results).stream().map(Expression.class::cast).toList();
    return new InternalRow[] {project(columns, resultAttributes(), values)};
  }

  @Override
  public InternalRow[] executeTake(int count) {
    return Arrays.copyOf(executeCollect(), Math.min(count, 1));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return sparkContext()
        .parallelize(Trees.seq(List.of(executeCollect())), 1, ClassTag.apply(InternalRow.class));
  }

  /**
   * Unlike {@code executeCollect}, this has no closure whose bytecode Spark would first inspect.
   */
  private List<InternalRow> partialRows() {
    List<InternalRow> fromDriver =
        child instanceof BatchAggregateExec batches ? batches.rowsFromDriver() : null;
    if (fromDriver != null) {
      return fromDriver;
    }
    RDD<InternalRow> rows = child.execute();
    List<Object> partitions =
        IntStream.range(0, rows.getNumPartitions()).<Object>mapToObj(i -> i).toList();
    InternalRow[][] gathered =
        (InternalRow[][])
            sparkContext()
                .runJob(
                    rows, new Gather(), Trees.seq(partitions), ClassTag.apply(InternalRow[].class));
    return Arrays.stream(gathered).flatMap(Arrays::stream).toList();
  }

  private record Gather()
      implements Function2<TaskContext, Iterator<InternalRow>, InternalRow[]>, Serializable {
    @Override
    public InternalRow[] apply(TaskContext task, Iterator<InternalRow> rows) {
      return Trees.list(rows.map(InternalRow::copy).toSeq()).toArray(InternalRow[]::new);
    }
  }

  private <T> List<T> each(Function<DeclarativeAggregate, Seq<? extends T>> part) {
    List<T> all = new ArrayList<>();
    for (AggregateExpression call : Trees.list(calls)) {
      all.addAll(Trees.list(part.apply((DeclarativeAggregate) call.aggregateFunction())));
    }
    return all;
  }

  private List<Attribute> resultAttributes() {
    return Trees.list(calls).stream().map(AggregateExpression::resultAttribute).toList();
  }

  private static InternalRow project(
      List<Expression> columns, List<Attribute> inputs, InternalRow input) {
    return InterpretedUnsafeProjection.createProjection(Trees.seq(Bindings.bound(columns, inputs)))
        .apply(input);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(calls, results, child);
  }

  @Override
  protected SparkPlan withChild(SparkPlan other) {
    return new TotalsExec(calls, results, other);
  }

  @Override
  public Seq<Attribute> output() {
    return Trees.attributes(results);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Trees.<Expression>seq(List.copyOf(resultAttributes())));
  }
}
