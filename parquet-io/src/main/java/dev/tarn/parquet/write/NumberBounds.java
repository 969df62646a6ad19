package dev.tarn.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Finds the least and greatest of the values in a {@link NumberBuffer}. */
final class NumberBounds {
  private static final long FLOAT_NAN = Float.floatToIntBits(Float.NaN);
  private static final long DOUBLE_NAN = Double.doubleToLongBits(Double.NaN);

  private NumberBounds() {}

  /** Widens {@code bounds} to all values but NaN, and returns how many are NaN. */
  static int gather(PrimitiveTypeName type, long[] values, int count, Statistics<?> bounds) {
    if (type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE) {
      return gatherFloating(type, values, count, bounds);
    }
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    if (count > 0) {
      widen(type, min, bounds);
      widen(type, max, bounds);
    }
    return 0;
  }

  private static int gatherFloating(
      PrimitiveTypeName type, long[] values, int count, Statistics<?> bounds) {
    long nan = type == PrimitiveTypeName.FLOAT ? FLOAT_NAN : DOUBLE_NAN;
    long magnitude = type == PrimitiveTypeName.FLOAT ? Integer.MAX_VALUE : Long.MAX_VALUE;
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    int nans = 0;
    for (int i = 0; i < count; i++) {
      if (values[i] == nan) {
        nans++;
      } else {
        long rank = flipNegative(values[i], magnitude);
        min = Math.min(min, rank);
        max = Math.max(max, rank);
      }
    }
    if (nans < count) {
      widen(type, flipNegative(min, magnitude), bounds);
      widen(type, flipNegative(max, magnitude), bounds);
    }
    return nans;
  }

  /** Maps the bits of a float to a long of the same order, with -0.0 below 0.0, and back. */
  private static long flipNegative(long bits, long magnitude) {
    return bits ^ ((bits >> 63) & magnitude);
  }

  private static void widen(PrimitiveTypeName type, long bits, Statistics<?> bounds) {
    switch (type) {
      case INT32 -> bounds.updateStats((int) bits);
      case INT64 -> bounds.updateStats(bits);
      case FLOAT -> bounds.updateStats(Float.intBitsToFloat((int) bits));
      case DOUBLE -> bounds.updateStats(Double.longBitsToDouble(bits));
      default -> bounds.updateStats(bits != 0);
    }
  }
}
