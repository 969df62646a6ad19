package dev.tarn.parquet.vector;

import java.util.ArrayList;
import java.util.List;

/**
 * Rows {@code 0} to {@code rowCount - 1} of some vectors. Whoever made a batch refills its vectors
 * for the next one, so copy what must last longer.
 */
public record Batch(int rowCount, List<Vector> columns) {
  public Batch {
    columns = List.copyOf(columns);
  }

  /** The column at a position. */
  public Vector column(int index) {
    return columns.get(index);
  }

  /** Keeps the first {@code count} of the ascending {@code rows}, reusing this batch's vectors. */
  public Batch retain(int[] rows, int count) {
    if (count == rowCount) {
      return this;
    }
    for (Vector column : columns) {
      column.retain(rows, count);
    }
    return new Batch(count, columns);
  }

  /** One row as boxed values; see {@link Vector#boxed}. */
  public List<Object> boxed(int row) {
    List<Object> values = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      values.add(column.boxed(row));
    }
    return values;
  }
}
