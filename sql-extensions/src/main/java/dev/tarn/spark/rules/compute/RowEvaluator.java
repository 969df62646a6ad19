package dev.tarn.spark.rules.compute;

import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.Vector;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.TypesFromSpark;
import dev.tarn.spark.vector.BatchView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Computes any expression row by row, with Spark's generated code. Fields of variants, which that
 * code is slow to find, are first extracted for the whole batch. For one thread.
 */
public final class RowEvaluator {
  private final List<Extraction> extractions = new ArrayList<>();
  private final List<StructField> extracted = new ArrayList<>();
  private final BatchView extractedView;
  private final Compiled ofExtended;
  private final Compiled ofPlain;
  private ColumnarBatch rows = new ColumnarBatch(new ColumnVector[0]);
  private Compiled code;

  /** The expression is bound to batches of {@code columnCount} columns. */
  public RowEvaluator(Expression expression, int columnCount) {
    this.ofPlain = new Compiled(expression);
    this.ofExtended = new Compiled(withExtracted(expression, columnCount));
    this.code = ofPlain;
    StructType types = new StructType(extracted.toArray(StructField[]::new));
    this.extractedView = new BatchView(TypesFromSpark.schema(types).fields(), types);
  }

  /** Whether this computes an expression much sooner than Spark's operators do. */
  public static boolean speedsUp(Expression expression) {
    return expression.exists(part -> VariantField.of(part).isPresent());
  }

  /** Moves on to a batch. */
  public void show(ColumnarBatch batch) {
    ColumnarBatch extended = extractions.isEmpty() ? null : extend(batch);
    rows = extended == null ? batch : extended;
    code = extended == null ? ofPlain : ofExtended;
  }

  /** A row whose one field is the expression's value, valid until the next call. */
  public UnsafeRow valueAt(int row) {
    return code.projection().apply(rows.getRow(row));
  }

  /** Whether a condition is true of a row. This is quicker than asking for its value. */
  public boolean holdsAt(int row) {
    return code.predicate().eval(rows.getRow(row));
  }

  /** Null if an extraction fails, since that may be in a branch that its row does not take. */
  private @Nullable ColumnarBatch extend(ColumnarBatch batch) {
    List<Vector> vectors;
    try {
      vectors = extractions.stream().map(extraction -> extraction.from(batch)).toList();
    } catch (RuntimeException e) {
      return null;
    }
    ColumnarBatch more = extractedView.show(new Batch(batch.numRows(), vectors));
    ColumnVector[] columns = new ColumnVector[batch.numCols() + more.numCols()];
    Arrays.setAll(
        columns, i -> i < batch.numCols() ? batch.column(i) : more.column(i - batch.numCols()));
    return new ColumnarBatch(columns, batch.numRows());
  }

  private Expression withExtracted(Expression part, int columnCount) {
    Optional<Extraction> field = VariantField.of(part);
    if (field.isEmpty()) {
      return part.mapChildren(child -> withExtracted(child, columnCount));
    }
    extractions.add(field.get());
    extracted.add(DataTypes.createStructField("c" + extracted.size(), part.dataType(), true));
    return new BoundReference(columnCount + extracted.size() - 1, part.dataType(), true);
  }

  /** An expression's generated code, in each form once it is asked for. */
  private static final class Compiled {
    private final Expression expression;
    private @Nullable UnsafeProjection projection;
    private @Nullable BasePredicate predicate;

    Compiled(Expression expression) {
      this.expression = expression;
    }

    UnsafeProjection projection() {
      if (projection == null) {
        projection = UnsafeProjection.create(Trees.seq(List.of(ownCopy())));
      }
      return projection;
    }

    BasePredicate predicate() {
      if (predicate == null) {
        predicate = Predicate$.MODULE$.create(ownCopy());
      }
      return predicate;
    }

    private Expression ownCopy() {
      return expression.freshCopyIfContainsStatefulExpression();
    }
  }
}
