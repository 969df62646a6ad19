package dev.tarn.spark.convert;

import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.ValueText;
import dev.tarn.format.schema.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Single values to and from Spark's internal form (UTF8String, Decimal, days, microseconds). */
public final class SparkValues {
  private SparkValues() {}

  /** Converts a single value, or a nested one in the form of a column default. */
  public static @Nullable Object toSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    List<Field> children = type.fields();
    return switch (type.kind()) {
      case STRING, UUID -> UTF8String.fromString(value.toString());
      case DECIMAL ->
          Decimal.apply(
              (BigDecimal) value, ((DecimalType) type).precision(), ((DecimalType) type).scale());
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> Values.toArray((ByteBuffer) value);
      case STRUCT ->
          new GenericInternalRow(
              children.stream()
                  .map(child -> toSpark(child.type(), ((Map<?, ?>) value).get(child.id())))
                  .toArray());
      case LIST -> toArray(children.get(0), (List<?>) value);
      case MAP ->
          new ArrayBasedMapData(
              toArray(children.get(0), ((Map<?, ?>) value).keySet()),
              toArray(children.get(1), ((Map<?, ?>) value).values()));
      default -> Values.widen(type, value);
    };
  }

  /** A partition as a row of its type. */
  public static InternalRow toRow(StructType partitionType, PartitionTuple tuple) {
    List<Field> fields = partitionType.fields();
    return new GenericInternalRow(
        IntStream.range(0, fields.size())
            .mapToObj(i -> toSpark(fields.get(i).type(), tuple.get(i)))
            .toArray());
  }

  /** Converts a value of the Spark type that stands for {@code type}, which is not nested. */
  public static @Nullable Object fromSpark(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case INT -> ((Number) value).intValue();
      case STRING -> value.toString();
      case UUID -> ValueText.parse(type, value.toString());
      case DECIMAL ->
          ((Decimal) value)
              .toJavaBigDecimal()
              .setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY);
      case FIXED, BINARY -> ByteBuffer.wrap((byte[]) value);
      default -> value;
    };
  }

  private static ArrayData toArray(Field element, Collection<?> values) {
    return new GenericArrayData(
        values.stream().map(value -> toSpark(element.type(), value)).toArray());
  }
}
