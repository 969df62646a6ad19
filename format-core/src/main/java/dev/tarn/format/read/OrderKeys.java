package dev.tarn.format.read;

import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.List;

/**
 * Shows values of a fixed width as longs that compare as SQL compares the values, so that one loop
 * serves all such types. NaN is greatest, and the two zeros are equal.
 */
final class OrderKeys {
  private long[] keys = new long[0];

  /** Whether a type's values have keys. */
  static boolean existFor(Type type) {
    return type.isOrdered() && !(Vectors.create(type) instanceof BytesVector);
  }

  /** The keys of single values. */
  static long[] of(Type type, List<Object> values) {
    Vector vector = Vectors.create(type);
    vector.ensureCapacity(values.size());
    for (int row = 0; row < values.size(); row++) {
      Vectors.set(type, vector, row, values.get(row));
    }
    return new OrderKeys().of(vector, values.size());
  }

  /** The keys of a vector's rows, valid until the next call. */
  long[] of(Vector vector, int rowCount) {
    if (vector instanceof LongVector longs) {
      return longs.values();
    }
    if (keys.length < rowCount) {
      keys = new long[rowCount];
    }
    if (vector instanceof IntVector ints) {
      widen(ints.values(), keys, rowCount);
    } else if (vector instanceof DoubleVector doubles) {
      for (int row = 0; row < rowCount; row++) {
        keys[row] = keyOf(doubles.get(row));
      }
    } else if (vector instanceof FloatVector floats) {
      for (int row = 0; row < rowCount; row++) {
        keys[row] = keyOf(floats.get(row));
      }
    } else {
      for (int row = 0; row < rowCount; row++) {
        keys[row] = ((BooleanVector) vector).get(row) ? 1 : 0;
      }
    }
    return keys;
  }

  private static void widen(int[] values, long[] keys, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      keys[row] = values[row];
    }
  }

  private static long keyOf(double value) {
    // Adding zero turns -0.0 into 0.0. Negative numbers' bits run backwards, so they are flipped.
    long bits = Double.doubleToLongBits(value + 0.0);
    return bits ^ (bits >> 63 >>> 1);
  }
}
