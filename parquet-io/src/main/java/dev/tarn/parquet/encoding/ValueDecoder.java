package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.Vector;

/** Reads the values of one page, in order. Nulls are not among them. */
public interface ValueDecoder {
  /**
   * Reads {@code count} values to rows {@code at} onwards of a vector of the page's physical type.
   * The vector has room for them, and may be left viewing the page.
   */
  void read(Vector out, int at, int count);

  /** Passes over {@code count} values. */
  void skip(int count);
}
