package dev.tarn.format.read;

import dev.tarn.format.expression.Expression;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.vector.Vector;

/** A file of some format, passed over a span of rows at a time, with each column read on demand. */
interface StoredRows extends AutoCloseable {
  /** Selects the next span that may hold a matching row, or returns false after the last. */
  boolean advance(RowSelection rows);

  /** The position in the file of the row that the selection numbers 0. */
  long positionBase();

  /** What is left to test on the current span. It is the same object while it does not change. */
  Expression filter();

  /** One of the plan's stored columns, for the selected rows. Asked at most once for each span. */
  Vector read(int storedColumn, RowSelection rows);

  @Override
  void close();
}
