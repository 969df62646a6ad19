package dev.tarn.format.read;

import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The columns that a scan of one file handles: the projection's, and then those that only its tests
 * need. A tested field of a struct gets a column of its own, so that the rest of the struct is read
 * only for rows that pass.
 */
final class ColumnPlan {
  private final FileRequest request;
  private final FieldHistory history;
  private final List<Field> columns = new ArrayList<>();
  private final List<Field> stored = new ArrayList<>();
  private final List<Integer> storedIndexes = new ArrayList<>();
  private final Map<Key, Place> places = new HashMap<>();

  /** A filter on an old snapshot and an equality delete may want one field in different types. */
  private record Key(int fieldId, Type type) {
    static Key of(int fieldId, Type type) {
      // Only NULL is tested on a nested type, for which any projection of it will do.
      return new Key(fieldId, type.isNested() ? StructType.of() : type);
    }
  }

  /** A field is {@code depth} first fields down from the top of a column. */
  record Place(int column, int depth) {}

  ColumnPlan(FileRequest request, List<Field> projection, FieldHistory history, List<Term> tested) {
    this.request = request;
    this.history = history;
    projection.forEach(field -> places.put(Key.of(field.id(), field.type()), add(field, 0)));
    for (Term term : tested) {
      places.computeIfAbsent(Key.of(term.fieldId(), term.columnType()), key -> addFor(term));
    }
  }

  List<Field> columns() {
    return columns;
  }

  /** The columns that the file is asked for. */
  List<Field> stored() {
    return stored;
  }

  /** A column's place among the {@link #stored} ones, or -1. */
  int storedIndex(int column) {
    return storedIndexes.get(column);
  }

  Place placeOf(Term term) {
    return Objects.requireNonNull(places.get(Key.of(term.fieldId(), term.columnType())));
  }

  /** Whether a column's stored NULLs stand for values that its rows inherit from their file. */
  static boolean isInherited(int fieldId) {
    return fieldId == MetadataColumns.ROW_ID.id()
        || fieldId == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.id();
  }

  private Place addFor(Term term) {
    if (MetadataColumns.isReserved(term.fieldId())) {
      return add(Field.optional(term.fieldId(), term.name(), term.columnType()), 0);
    }
    List<Field> path = history.path(term.fieldId());
    // These are the newest fields, and what is required today may be absent from a past snapshot.
    Field field =
        path.get(path.size() - 1).withType(narrowest(term.columnType())).withRequired(false);
    for (int i = path.size() - 2; i >= 0; i--) {
      field = path.get(i).withType(StructType.of(field)).withRequired(false);
    }
    return add(field, path.size() - 1);
  }

  private Place add(Field column, int depth) {
    boolean computed =
        request.isConstant(column)
            || column.id() == MetadataColumns.POSITION.id()
            || column.id() == MetadataColumns.DELETED.id();
    storedIndexes.add(computed ? -1 : stored.size());
    if (!computed) {
      stored.add(column);
    }
    columns.add(column);
    return new Place(columns.size() - 1, depth);
  }

  /** As little of a type as tells whether a value is NULL. */
  private static Type narrowest(Type type) {
    return type.withFields(
        type.fields().stream()
            .limit(type instanceof StructType ? 1 : 2)
            .map(field -> field.withType(narrowest(field.type())))
            .toList());
  }
}
