package dev.tarn.spark.rules.rows;

import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Writes values that fit their slot. */
final class FixedEncoder extends ValueEncoder {
  static final Set<DataType> TYPES =
      Set.of(
          DataTypes.BooleanType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  private final int width;

  /** An int leaves the rest of its slot zero, but a decimal is a long whatever holds it. */
  private final long intMask;

  FixedEncoder(DataType type) {
    width = type instanceof DecimalType ? Long.BYTES : type.defaultSize();
    intMask = type instanceof DecimalType ? -1L : 0xFFFFFFFFL;
  }

  @Override
  int elementBytes() {
    return width;
  }

  @Override
  int size(int row) {
    return 0;
  }

  @Override
  void addSizes(int[] sizes, int rowCount) {}

  @Override
  int write(int row, byte[] out, int slot, int base, int used) {
    if (vector().isNull(row)) {
      return 0;
    }
    long bits = bitsOf(vector(), row);
    switch (width) {
      case Long.BYTES -> Bytes.putLong(out, slot, bits);
      case Integer.BYTES -> Bytes.putInt(out, slot, (int) bits);
      default -> out[slot] = (byte) bits;
    }
    return 0;
  }

  @Override
  void writeColumn(RowBlock block, int column, int slot) {
    Vector values = vector();
    if (values instanceof LongVector longs) {
      scatter(longs.values(), block.starts, block.from, block.to, block.bytes, slot);
    } else if (values instanceof IntVector ints) {
      scatter(ints.values(), intMask, block.starts, block.from, block.to, block.bytes, slot);
    } else {
      for (int row = block.from; row < block.to; row++) {
        Bytes.putLong(block.bytes, block.starts[row] + slot, bitsOf(values, row));
      }
    }
    if (values.mayHaveNulls()) {
      clearNulls(values.nulls(), block, column, slot);
    }
  }

  private long bitsOf(Vector values, int row) {
    if (values instanceof LongVector longs) {
      return longs.get(row);
    } else if (values instanceof IntVector ints) {
      return ints.get(row) & intMask;
    } else if (values instanceof DoubleVector doubles) {
      return Double.doubleToRawLongBits(doubles.get(row));
    } else if (values instanceof FloatVector floats) {
      return Integer.toUnsignedLong(Float.floatToRawIntBits(floats.get(row)));
    }
    return ((BooleanVector) values).get(row) ? 1 : 0;
  }

  private static void scatter(long[] values, int[] starts, int from, int to, byte[] out, int slot) {
    for (int row = from; row < to; row++) {
      Bytes.putLong(out, starts[row] + slot, values[row]);
    }
  }

  private static void scatter(
      int[] values, long mask, int[] starts, int from, int to, byte[] out, int slot) {
    for (int row = from; row < to; row++) {
      Bytes.putLong(out, starts[row] + slot, values[row] & mask);
    }
  }

  /** Has no branch on each row, since scattered NULLs would defeat its prediction. */
  private static void clearNulls(boolean[] nulls, RowBlock block, int column, int slot) {
    byte[] out = block.bytes;
    int[] starts = block.starts;
    for (int row = block.from, to = block.to; row < to; row++) {
      int isNull = nulls[row] ? 1 : 0;
      int base = starts[row];
      out[base + (column >>> 3)] |= (byte) (isNull << (column & 7));
      Bytes.putLong(out, base + slot, Bytes.getLong(out, base + slot) & isNull - 1L);
    }
  }
}
