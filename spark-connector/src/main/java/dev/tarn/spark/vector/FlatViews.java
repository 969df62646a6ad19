package dev.tarn.spark.vector;

import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** The views of values of a fixed width. */
final class FlatViews {
  private FlatViews() {}

  static final class Booleans extends VectorView {
    private boolean[] values = new boolean[0];

    Booleans(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      values = ((BooleanVector) vector).values();
    }

    @Override
    public boolean getBoolean(int row) {
      return values[row];
    }
  }

  static final class Ints extends VectorView {
    private int[] values = new int[0];

    Ints(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      values = ((IntVector) vector).values();
    }

    @Override
    public int getInt(int row) {
      return values[row];
    }

    @Override
    public byte getByte(int row) {
      return (byte) values[row];
    }

    @Override
    public short getShort(int row) {
      return (short) values[row];
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row) ? null : Decimal.createUnsafe(values[row], precision, scale);
    }
  }

  static final class Longs extends VectorView {
    private long[] values = new long[0];

    Longs(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      values = ((LongVector) vector).values();
    }

    @Override
    public long getLong(int row) {
      return values[row];
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row) ? null : Decimal.createUnsafe(values[row], precision, scale);
    }
  }

  static final class Floats extends VectorView {
    private float[] values = new float[0];

    Floats(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      values = ((FloatVector) vector).values();
    }

    @Override
    public float getFloat(int row) {
      return values[row];
    }
  }

  static final class Doubles extends VectorView {
    private double[] values = new double[0];

    Doubles(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      values = ((DoubleVector) vector).values();
    }

    @Override
    public double getDouble(int row) {
      return values[row];
    }
  }
}
