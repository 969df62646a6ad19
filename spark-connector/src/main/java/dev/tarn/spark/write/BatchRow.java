package dev.tarn.spark.write;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A whole batch, carried to a {@link RowWriter} through Spark's write API, which knows only rows.
 */
public final class BatchRow extends GenericInternalRow {
  private static final long serialVersionUID = 1L;

  final transient ColumnarBatch batch;

  /** For each of the table's columns, its position in the batch. */
  final List<Integer> ordinals;

  public BatchRow(ColumnarBatch batch, List<Integer> ordinals) {
    super(0);
    this.batch = batch;
    this.ordinals = ordinals;
  }
}
