package dev.tarn.it.differential;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way from a row down to one of its fields. Its text is the field's name in SQL. */
record FieldPath(List<Column> steps) {
  Column field() {
    return steps.get(steps.size() - 1);
  }

  int parentId() {
    return steps.size() == 1 ? Model.ROW_ID : steps.get(steps.size() - 2).id();
  }

  FieldPath under(Column struct) {
    return new FieldPath(Stream.concat(Stream.of(struct), steps.stream()).toList());
  }

  @Nullable Object valueIn(Map<Integer, ?> row) {
    Object value = row;
    for (Column step : steps) {
      value = value == null ? null : ((Map<?, ?>) value).get(step.id());
    }
    return value;
  }

  /** The row with this field set. As in Spark, a NULL struct on the way comes into being. */
  @SuppressWarnings("unchecked") // A struct's value is such a map.
  Map<Integer, @Nullable Object> set(@Nullable Map<Integer, ?> row, @Nullable Object value) {
    Map<Integer, @Nullable Object> copy = new HashMap<>(row == null ? Map.of() : row);
    int id = steps.get(0).id();
    FieldPath rest = new FieldPath(steps.subList(1, steps.size()));
    copy.put(id, steps.size() == 1 ? value : rest.set((Map<Integer, ?>) copy.get(id), value));
    return copy;
  }

  @Override
  public String toString() {
    return steps.stream().map(Column::name).collect(Collectors.joining("."));
  }
}
