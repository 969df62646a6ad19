package dev.tarn.format.read;

import dev.tarn.parquet.vector.Vector;

/** Tests one column's values. What it says of a null row is ignored. */
@FunctionalInterface
interface ValueTest {
  void test(Vector column, int rowCount, byte[] keep);
}
