package dev.tarn.spark.procedure.api;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The SQL type of a parameter, and how its value becomes a Java value.
 *
 * @param sqlType the type that Spark casts the argument to
 * @param fromSpark converts a value in Spark's internal form
 */
public record ArgumentType<T>(DataType sqlType, Function<Object, T> fromSpark) {
  public static final ArgumentType<String> STRING =
      new ArgumentType<>(DataTypes.StringType, Object::toString);
  public static final ArgumentType<Boolean> BOOLEAN =
      new ArgumentType<>(DataTypes.BooleanType, Boolean.class::cast);
  public static final ArgumentType<Integer> INT =
      new ArgumentType<>(DataTypes.IntegerType, Integer.class::cast);
  public static final ArgumentType<Long> BIGINT =
      new ArgumentType<>(DataTypes.LongType, Long.class::cast);
  public static final ArgumentType<Instant> TIMESTAMP =
      new ArgumentType<>(
          DataTypes.TimestampType, micros -> DateTimeUtils.microsToInstant((Long) micros));
  public static final ArgumentType<List<String>> STRING_ARRAY = arrayOf(STRING);
  public static final ArgumentType<List<Long>> BIGINT_ARRAY = arrayOf(BIGINT);
  public static final ArgumentType<Map<String, String>> STRING_MAP =
      new ArgumentType<>(
          DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType),
          map -> stringMap((MapData) map));

  private static <E> ArgumentType<List<E>> arrayOf(ArgumentType<E> element) {
    return new ArgumentType<>(
        DataTypes.createArrayType(element.sqlType), array -> element.elementsOf((ArrayData) array));
  }

  private static Map<String, String> stringMap(MapData map) {
    List<String> keys = STRING.elementsOf(map.keyArray());
    List<String> values = STRING.elementsOf(map.valueArray());
    Map<String, String> entries = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      entries.put(keys.get(i), values.get(i));
    }
    return entries;
  }

  private List<T> elementsOf(ArrayData array) {
    List<T> elements = new ArrayList<>();
    for (int i = 0; i < array.numElements(); i++) {
      if (array.isNullAt(i)) {
        throw new TarnException(
            ErrorCode.INVALID_ARGUMENT,
            "An array or map given to a procedure holds a NULL. Leave that entry out.");
      }
      elements.add(fromSpark.apply(array.get(i, sqlType)));
    }
    return elements;
  }
}
