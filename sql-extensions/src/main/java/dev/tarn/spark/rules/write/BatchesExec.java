package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.compat.UnaryPlanNode;
import dev.tarn.spark.vector.input.BatchRow;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/**
 * Stands in for Spark's conversion of batches to rows, and for a projection after it: each batch
 * becomes one {@link BatchRow}, and only the columns that are computed go row by row.
 */
public final class BatchesExec extends UnaryPlanNode {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> columns;

  /** Public, since Spark copies plan nodes by reflection. */
  public BatchesExec(SparkPlan child, Seq<NamedExpression> columns) {
    super(child);
    this.columns = columns;
  }

  private record ToRows(List<List<Integer>> paths, Seq<Expression> computed, Seq<Attribute> input)
      implements Function2<Object, Iterator<ColumnarBatch>, Iterator<InternalRow>>, Serializable {
    @Override
    public Iterator<InternalRow> apply(Object partition, Iterator<ColumnarBatch> batches) {
      UnsafeProjection computation = UnsafeProjection.create(computed, input);
      computation.initialize((Integer) partition);
      return batches.map(batch -> new BatchRow(batch, paths, computation));
    }
  }

  /** Where most columns are computed, Spark's generated code does better. */
  boolean isWorthwhile() {
    return 2 * toRows().computed().size() <= columns.size();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return child
        .executeColumnar()
        .mapPartitionsWithIndex(toRows(), false, ClassTag.apply(InternalRow.class));
  }

  @Override
  public String nodeName() {
    return "TarnBatches";
  }

  @Override
  public Seq<Attribute> output() {
    return Trees.attributes(columns);
  }

  @Override
  protected SparkPlan withChild(SparkPlan other) {
    return new BatchesExec(other, columns);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(child, columns);
  }

  private ToRows toRows() {
    List<ExprId> available = Trees.list(child.output()).stream().map(Attribute::exprId).toList();
    List<List<Integer>> paths = new ArrayList<>();
    List<Expression> computed = new ArrayList<>();
    for (NamedExpression column : Trees.list(columns)) {
      List<Integer> path = pathOf(Trees.unaliased(column), available);
      paths.add(path);
      if (path.isEmpty()) {
        computed.add(Trees.unaliased(column));
      }
    }
    return new ToRows(paths, Trees.seq(computed), child.output());
  }

  /** The way to a column of the batch or to a field in its structs; empty for anything else. */
  private static List<Integer> pathOf(Expression value, List<ExprId> available) {
    List<Integer> path = new ArrayList<>();
    Expression step = value;
    for (; step instanceof GetStructField field; step = field.child()) {
      path.add(0, field.ordinal());
    }
    if (!(step instanceof Attribute column)) {
      return List.of();
    }
    path.add(0, available.indexOf(column.exprId()));
    return path;
  }
}
