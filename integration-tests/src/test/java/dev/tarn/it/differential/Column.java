package dev.tarn.it.differential;

import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import scala.collection.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A column or field. A struct's value, like a row, is a Map from field id to value, so a field that
 * is dropped and added again has no old values.
 */
record Column(int id, String name, Kind kind, List<Column> fields) {
  static Column scalar(int id, String name, Kind kind) {
    return new Column(id, name, kind, List.of());
  }

  static Column random(Dice dice, String name, int depth) {
    if (depth < 2 && dice.oneIn(6)) {
      List<Column> fields = List.of(random(dice, "a", 2), random(dice, "b", depth + 1));
      return new Column(dice.newId(), name, Kind.STRUCT, fields);
    }
    List<Kind> kinds = Stream.of(Kind.values()).filter(kind -> kind != Kind.STRUCT).toList();
    return scalar(dice.newId(), name, dice.pick(kinds));
  }

  String type() {
    return kind == Kind.STRUCT ? "STRUCT<" + declarations(": ") + ">" : kind.sql;
  }

  String declarations(String separator) {
    return fields.stream()
        .map(field -> field.name + separator + field.type())
        .collect(joining(", "));
  }

  @Nullable Object randomValue(Dice dice) {
    if (dice.oneIn(5)) {
      return null;
    }
    return kind == Kind.STRUCT ? randomFields(dice) : dice.pick(kind.values);
  }

  Map<Integer, @Nullable Object> randomFields(Dice dice) {
    Map<Integer, @Nullable Object> struct = new HashMap<>();
    fields.forEach(field -> struct.put(field.id, field.randomValue(dice)));
    return struct;
  }

  /** The value in SQL, which is also how values are compared. */
  String literal(@Nullable Object value) {
    return "CAST(" + (value == null ? "NULL" : untyped(value)) + " AS " + type() + ")";
  }

  String untyped(Object value) {
    return switch (kind) {
      case STRUCT ->
          fields.stream()
              .map(field -> field.literal(((Map<?, ?>) value).get(field.id)))
              .collect(joining(", ", "struct(", ")"));
      case LIST ->
          ((List<?>) value)
              .stream()
                  .map(element -> element == null ? "NULL" : "'" + element + "'")
                  .collect(joining(", ", "array(", ")"));
      case MAP ->
          new TreeMap<>((Map<?, ?>) value)
              .entrySet().stream()
                  .map(entry -> "'" + entry.getKey() + "', " + entry.getValue())
                  .collect(joining(", ", "map(", ")"));
      case BINARY -> "X'" + value + "'";
      case TIMESTAMP_NTZ ->
          "'" + DateTimeFormatter.ISO_DATE_TIME.format((LocalDateTime) value) + "'";
      default -> "'" + value + "'";
    };
  }

  @Nullable Object fromSpark(@Nullable Object value) {
    if (value instanceof Row row) {
      Map<Integer, @Nullable Object> struct = new HashMap<>();
      for (int i = 0; i < fields.size(); i++) {
        struct.put(fields.get(i).id, fields.get(i).fromSpark(row.get(i)));
      }
      return struct;
    }
    if (value instanceof Seq<?> list) {
      return CollectionConverters.asJava(list);
    }
    if (value instanceof scala.collection.Map<?, ?> map) {
      return CollectionConverters.asJava(map);
    }
    return value == null ? null : kind.fromSpark(value);
  }

  /** Every field inside this struct, at any depth. */
  List<FieldPath> paths() {
    List<FieldPath> paths = new ArrayList<>();
    for (Column field : fields) {
      paths.add(new FieldPath(List.of(field)));
      field.paths().forEach(inner -> paths.add(inner.under(field)));
    }
    return paths;
  }

  /** This struct, with the fields of the struct {@code structId} inside it edited. */
  Column editing(int structId, UnaryOperator<List<Column>> edit) {
    List<Column> edited =
        id == structId
            ? edit.apply(fields)
            : fields.stream().map(field -> field.editing(structId, edit)).toList();
    return new Column(id, name, kind, edited);
  }
}
