package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.Vector;

/**
 * An expression computed a batch at a time, into a {@code DoubleVector} for floating point and
 * otherwise a {@code LongVector}: 0 or 1 for a boolean, and a decimal's unscaled value.
 */
@FunctionalInterface
interface Operand {
  /**
   * The values, valid until the next batch.
   *
   * @throws ArithmeticException if a value, perhaps one under a NULL, does not fit
   */
  Vector evaluate(Rows rows);
}
