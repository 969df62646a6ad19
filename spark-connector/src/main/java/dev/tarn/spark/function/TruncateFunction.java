package dev.tarn.spark.function;

import dev.tarn.format.partition.Truncate;
import java.util.Arrays;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * {@code truncate(width, value)} for one type of value. Spark's generated code calls the matching
 * {@code invoke}.
 */
public record TruncateFunction(DataType input) implements ScalarFunction<Object> {
  public int invoke(int width, int value) {
    return new Truncate(width).ofInt(value);
  }

  public long invoke(int width, long value) {
    return new Truncate(width).ofLong(value);
  }

  public @Nullable UTF8String invoke(int width, @Nullable UTF8String value) {
    return value == null ? null : value.substring(0, new Truncate(width).width());
  }

  public @Nullable Decimal invoke(int width, @Nullable Decimal value) {
    return value == null
        ? null
        : Decimal.apply(new Truncate(width).ofDecimal(value.toJavaBigDecimal()));
  }

  public byte @Nullable [] invoke(int width, byte @Nullable [] value) {
    return value == null
        ? null
        : Arrays.copyOf(value, Math.min(value.length, new Truncate(width).width()));
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, input};
  }

  @Override
  public DataType resultType() {
    return input;
  }

  @Override
  public String name() {
    return "truncate";
  }

  @Override
  public String canonicalName() {
    return "tarn.truncate(" + input.catalogString() + ")";
  }
}
