package dev.tarn.spark.vector;

import dev.tarn.format.schema.Field;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Shows one batch after another as the same {@link ColumnarBatch}. */
public final class BatchView {
  private final VectorView[] columns;
  private final ColumnarBatch view;

  /** A view of batches of these fields, which Spark knows as {@code sparkSchema}. */
  public BatchView(List<Field> fields, StructType sparkSchema) {
    columns = VectorView.of(fields, sparkSchema);
    view = new ColumnarBatch(columns);
  }

  /** The vector behind a column of a batch that {@link #show} gave. */
  public static Vector vectorOf(ColumnVector column) {
    return ((VectorView) column).shown();
  }

  /** The batch as Spark sees it, valid for as long as the batch is. */
  public ColumnarBatch show(Batch batch) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].show(batch.column(i));
    }
    view.setNumRows(batch.rowCount());
    return view;
  }
}
