package dev.tarn.spark.rules.aggregate;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.unsafe.types.UTF8String;

/** Writes a row's values one after another, each in the type of its column. */
final class OutputRow {
  private final List<DataType> types;
  private final UnsafeRowWriter writer;
  private int column;

  OutputRow(List<DataType> types) {
    this.types = types;
    this.writer = new UnsafeRowWriter(types.size(), 0);
  }

  void start() {
    writer.reset();
    writer.zeroOutNullBytes();
    column = 0;
  }

  InternalRow finish() {
    return writer.getRow();
  }

  void putNull() {
    if (types.get(column) instanceof DecimalType type) {
      // A wide decimal keeps its room even when null, so that a buffer can be updated in place.
      writer.write(column++, (Decimal) null, type.precision(), type.scale());
    } else {
      writer.setNull8Bytes(column++);
    }
  }

  /** A boolean as 0 or 1, a whole number, or a decimal's unscaled value. */
  void putLong(long value) {
    DataType type = types.get(column);
    if (type instanceof DecimalType decimal) {
      putDecimal(Decimal.apply(value, DecimalType.MAX_PRECISION(), decimal.scale()));
    } else if (type instanceof BooleanType) {
      writer.write(column++, value != 0);
    } else if (type.defaultSize() == Integer.BYTES) {
      writer.write(column++, (int) value);
    } else {
      writer.write(column++, value);
    }
  }

  void putDouble(double value) {
    if (types.get(column) instanceof FloatType) {
      writer.write(column++, (float) value);
    } else {
      writer.write(column++, value);
    }
  }

  /** One that is too large for its column becomes NULL, which is how Spark marks an overflow. */
  void putDecimal(Decimal value) {
    DecimalType type = (DecimalType) types.get(column);
    writer.write(column++, value, type.precision(), type.scale());
  }

  void putString(byte[] data, int start, int length) {
    writer.write(column++, UTF8String.fromBytes(data, start, length));
  }
}
