package dev.tarn.spark.function;

import dev.tarn.format.partition.TimeTransform;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * {@code years}, {@code months}, {@code days} or {@code hours} of a date or timestamp. Spark's
 * generated code calls {@code invoke}.
 */
public record TimeFunction(TimeTransform unit, DataType input) implements ScalarFunction<Integer> {
  public int invoke(int days) {
    return unit.ofDays(days);
  }

  public int invoke(long micros) {
    return unit.ofMicros(micros);
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {input};
  }

  @Override
  public DataType resultType() {
    return unit == TimeTransform.DAY ? DataTypes.DateType : DataTypes.IntegerType;
  }

  @Override
  public String name() {
    return unit + "s";
  }

  @Override
  public String canonicalName() {
    return "tarn." + name() + "(" + input.catalogString() + ")";
  }
}
