package dev.tarn.spark.function;

import dev.tarn.format.partition.Bucket;
import java.io.Serializable;
import java.math.BigInteger;
import org.apache.spark.sql.connector.catalog.functions.Reducer;
import org.apache.spark.sql.connector.catalog.functions.ReducibleFunction;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * {@code bucket(count, value)} for one type of value. Spark's generated code calls the matching
 * {@code invoke}.
 */
public record BucketFunction(DataType input)
    implements ScalarFunction<Integer>, ReducibleFunction<Integer, Integer> {
  public int invoke(int count, int value) {
    return new Bucket(count).ofLong(value);
  }

  public int invoke(int count, long value) {
    return new Bucket(count).ofLong(value);
  }

  public @Nullable Integer invoke(int count, @Nullable UTF8String value) {
    return value == null ? null : invoke(count, value.getBytes());
  }

  public @Nullable Integer invoke(int count, @Nullable Decimal value) {
    return value == null
        ? null
        : invoke(count, value.toJavaBigDecimal().unscaledValue().toByteArray());
  }

  public @Nullable Integer invoke(int count, byte @Nullable [] value) {
    return value == null ? null : new Bucket(count).ofBytes(value, 0, value.length);
  }

  /**
   * Lets tables with different bucket counts be joined by partition, on the counts' greatest common
   * divisor.
   */
  @Override
  public @Nullable Reducer<Integer, Integer> reducer(
      int count, ReducibleFunction<?, ?> other, int otherCount) {
    int divisor = BigInteger.valueOf(count).gcd(BigInteger.valueOf(otherCount)).intValue();
    return other instanceof BucketFunction && divisor > 1 && divisor != count
        ? new Coarser(divisor)
        : null;
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {DataTypes.IntegerType, input};
  }

  @Override
  public DataType resultType() {
    return DataTypes.IntegerType;
  }

  @Override
  public String name() {
    return "bucket";
  }

  @Override
  public String canonicalName() {
    return "tarn.bucket(" + input.catalogString() + ")";
  }

  /** Maps a bucket to the bucket of the same value among {@code count}. */
  public record Coarser(int count) implements Reducer<Integer, Integer>, Serializable {
    @Override
    public @Nullable Integer reduce(@Nullable Integer bucket) {
      return bucket == null ? null : bucket % count;
    }

    /** Part of {@code Reducer} from Spark 4.2 on. */
    public DataType resultType() {
      return DataTypes.IntegerType;
    }
  }
}
