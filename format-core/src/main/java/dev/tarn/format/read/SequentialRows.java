package dev.tarn.format.read;

import dev.tarn.format.expression.Expression;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a source that cannot skip any, and decodes all columns together. */
final class SequentialRows implements StoredRows {
  private static final int COUNTED_BATCH_ROWS = 4096;

  private final BatchSource source;
  private final Expression filter;
  private List<Vector> columns = List.of();
  private long nextRow;

  /** The source gives the plan's stored columns, for every row of a file. */
  SequentialRows(BatchSource source, Expression filter) {
    this.source = source;
    this.filter = filter;
  }

  /** Rows without columns, for which no file needs opening. */
  static SequentialRows counted(long rowCount, Expression filter) {
    BatchSource source =
        new BatchSource() {
          private long left = rowCount;

          @Override
          public @Nullable Batch next() {
            int rows = (int) Math.min(left, COUNTED_BATCH_ROWS);
            left -= rows;
            return rows <= 0 ? null : new Batch(rows, List.of());
          }

          @Override
          public void close() {}
        };
    return new SequentialRows(source, filter);
  }

  @Override
  public boolean advance(RowSelection rows) {
    Batch batch = source.next();
    if (batch == null) {
      return false;
    }
    columns = batch.columns();
    rows.selectAll(nextRow, batch.rowCount());
    nextRow += batch.rowCount();
    return true;
  }

  @Override
  public long positionBase() {
    return 0;
  }

  @Override
  public Expression filter() {
    return filter;
  }

  @Override
  public Vector read(int storedColumn, RowSelection rows) {
    Vector column = columns.get(storedColumn);
    if (!rows.isAll()) {
      column.retain(rows.offsets(), rows.count());
    }
    return column;
  }

  @Override
  public void close() {
    source.close();
  }
}
