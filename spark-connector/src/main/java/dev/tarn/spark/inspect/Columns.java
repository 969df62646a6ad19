package dev.tarn.spark.inspect;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.ValueText;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.SparkValues;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A metadata table's columns: each one's name and type, and how an item gives its value. */
final class Columns<T> {
  private final Map<String, Column<T>> byName = new LinkedHashMap<>();

  /** Gives a cell's value. */
  interface Value<T> {
    @Nullable Object of(T item);
  }

  /** The value is in Spark's internal form. A struct that can be pruned has {@code parts}. */
  private record Column<T>(DataType type, Value<T> value, @Nullable Columns<T> parts) {}

  /** A list or map type; the table format's types need ids, which mean nothing here. */
  static Type listOf(Type element) {
    return new ListType(Field.optional(0, "element", element));
  }

  static Type mapOf(Type key, Type value) {
    return Type.map(Field.required(0, "key", key), Field.optional(1, "value", value));
  }

  /** Adds a column of single values, or Lists or Maps of them. Types that Spark lacks are text. */
  Columns<T> add(String name, Type type, Value<T> value) {
    if (!SparkTypes.canHold(type)) {
      return add(name, Primitive.STRING, then(value, cell -> ValueText.format(type, cell)));
    }
    return addInternal(
        name, SparkTypes.toSpark(type), item -> SparkValues.toSpark(type, value.of(item)));
  }

  /** Adds a timestamp column whose values are Long milliseconds. */
  Columns<T> addMillis(String name, Value<T> millis) {
    return addInternal(
        name,
        DataTypes.TimestampType,
        then(millis, cell -> TimeUnit.MILLISECONDS.toMicros((Long) cell)));
  }

  /** Adds a struct of these parts, unless there are none. */
  Columns<T> addStruct(String name, Columns<T> parts) {
    if (!parts.byName.isEmpty()) {
      byName.put(name, new Column<>(parts.schema(), parts::row, parts));
    }
    return this;
  }

  /** Adds a column whose values are already in Spark's internal form. */
  Columns<T> addInternal(String name, DataType type, Value<T> value) {
    byName.put(name, new Column<>(type, value, null));
    return this;
  }

  StructType schema() {
    return new StructType(
        byName.entrySet().stream()
            .map(
                column ->
                    new StructField(
                        column.getKey(), column.getValue().type, true, Metadata.empty()))
            .toArray(StructField[]::new));
  }

  /** Only the wanted columns and parts of structs. */
  Columns<T> select(StructType wanted) {
    Columns<T> chosen = new Columns<>();
    for (StructField field : wanted.fields()) {
      Column<T> column = Objects.requireNonNull(byName.get(field.name()));
      if (column.parts != null
          && field.dataType() instanceof StructType parts
          && parts.nonEmpty()) {
        chosen.addStruct(field.name(), column.parts.select(parts));
      } else {
        chosen.byName.put(field.name(), column);
      }
    }
    return chosen;
  }

  InternalRow row(T item) {
    return new GenericInternalRow(
        byName.values().stream().map(column -> column.value.of(item)).toArray());
  }

  private static <T> Value<T> then(Value<T> value, Function<Object, Object> unlessNull) {
    return item -> {
      Object cell = value.of(item);
      return cell == null ? null : unlessNull.apply(cell);
    };
  }
}
