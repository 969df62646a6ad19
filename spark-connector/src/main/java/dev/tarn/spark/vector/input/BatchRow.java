package dev.tarn.spark.vector.input;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A whole batch, carried to a {@link RowBatcher} through Spark's write API, which knows only rows.
 */
public final class BatchRow extends GenericInternalRow {
  /** In place of an ordinal: the column is the next one that the computation gives. */
  public static final int COMPUTED = -1;

  private static final long serialVersionUID = 1L;

  final transient ColumnarBatch columns;
  final transient List<Integer> ordinals;
  final transient UnsafeProjection computation;

  /**
   * Wraps a batch.
   *
   * @param ordinals for each column to write, its position in the batch
   * @param computation makes the other columns from a row of the batch
   */
  public BatchRow(ColumnarBatch columns, List<Integer> ordinals, UnsafeProjection computation) {
    super(0);
    this.columns = columns;
    this.ordinals = ordinals;
    this.computation = computation;
  }
}
