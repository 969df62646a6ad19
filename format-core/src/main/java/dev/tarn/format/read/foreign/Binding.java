package dev.tarn.format.read.foreign;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Type.Kind;
import dev.tarn.format.schema.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a file keeps a table's field.
 *
 * @param column null if the file is not to be asked, and every row has the {@code standIn}
 * @param index the column's place in its parent
 * @param children one for each field of the type
 */
public record Binding(
    Field field,
    @Nullable FileColumn column,
    int index,
    @Nullable Object standIn,
    List<Binding> children) {

  private static final long NANOS_PER_DAY = Values.MICROS_PER_DAY * Values.NANOS_PER_MICRO;
  private static final int NANO_DIGITS = 9;
  private static final long[] NANOS_PER_UNIT = {
    1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
  };

  /**
   * Finds fields among a file's columns by id, or through the mapping, and checks their types.
   *
   * @param constants by field id, values that hold whatever the file stores
   */
  public static Binding of(
      List<Field> fields,
      FileColumn root,
      NameMapping mapping,
      Map<Integer, @Nullable Object> constants) {
    return bind(Field.required(-1, "", new StructType(fields)), root, 0, mapping, constants);
  }

  /** A struct's value, from the values of those children that the file has. */
  Map<Integer, @Nullable Object> struct(Function<Binding, @Nullable Object> stored) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    children.forEach(child -> values.put(child.field.id(), child.valueOr(stored)));
    return values;
  }

  /** The stored value if the file has this column, else the stand-in. */
  public @Nullable Object valueOr(Function<Binding, @Nullable Object> stored) {
    return column == null ? standIn : stored.apply(this);
  }

  /** A stored number of days or fractions of a second, in the unit of the field's type. */
  Object inFieldUnit(long stored, FileColumn source) {
    Kind kind = field.type().kind();
    boolean nanos = kind == Kind.TIMESTAMP_NS || kind == Kind.TIMESTAMPTZ_NS;
    long wantedUnit = NANOS_PER_UNIT[nanos ? NANO_DIGITS : 6];
    long storedUnit = source.kind() == Kind.DATE ? NANOS_PER_DAY : NANOS_PER_UNIT[source.scale()];
    return storedUnit >= wantedUnit
        ? Math.multiplyExact(stored, storedUnit / wantedUnit)
        : Math.floorDiv(stored, wantedUnit / storedUnit);
  }

  /** A stored int or long as the field's value. */
  Object fromWhole(long stored, FileColumn source) {
    return switch (field.type().kind()) {
      case INT, DATE -> (Object) (int) stored;
      case LONG -> (Object) stored;
      default -> inFieldUnit(stored, source);
    };
  }

  Object fromBytes(byte[] stored) {
    return Values.fromBytes(field.type(), ByteBuffer.wrap(stored));
  }

  private static Binding bind(
      Field field,
      FileColumn column,
      int index,
      NameMapping inside,
      Map<Integer, @Nullable Object> constants) {
    Type type = field.type();
    if (!column.fits(type)) {
      throw mismatch(
          "its column '%s' is %s, which does not fit the table's '%s' of type %s"
              .formatted(column.name(), column.describeType(), field.name(), type));
    }
    if (column.kind() == Kind.UNKNOWN || type.kind() == Kind.UNKNOWN) {
      return new Binding(field, null, -1, null, List.of());
    }
    List<Binding> children = new ArrayList<>();
    Map<Integer, Integer> places = placesById(column, inside);
    for (Field child : type.fields()) {
      int place =
          type.kind() == Kind.STRUCT ? places.getOrDefault(child.id(), -1) : children.size();
      if (constants.containsKey(child.id())) {
        children.add(new Binding(child, null, -1, constants.get(child.id()), List.of()));
      } else if (place >= 0) {
        FileColumn stored = column.children().get(place);
        children.add(bind(child, stored, place, mappingInside(stored, inside), constants));
      } else if (child.required() && child.initialDefault() == null) {
        throw mismatch("it lacks the column '%s', which is NOT NULL".formatted(child.name()));
      } else {
        children.add(new Binding(child, null, -1, child.initialDefault(), List.of()));
      }
    }
    return new Binding(field, column, index, null, children);
  }

  /** Of two names that differ only in case, the one that the mapping spells exactly wins. */
  private static Map<Integer, Integer> placesById(FileColumn parent, NameMapping mapping) {
    Map<Integer, Integer> places = new HashMap<>();
    for (int place = 0; place < parent.children().size(); place++) {
      FileColumn column = parent.children().get(place);
      Optional<NameMapping.Entry> entry =
          column.fieldId() == null ? mapping.find(column.name()) : Optional.empty();
      Integer id = entry.map(NameMapping.Entry::fieldId).orElse(column.fieldId());
      boolean exact = entry.filter(named -> named.names().contains(column.name())).isPresent();
      if (id != null && (exact || !places.containsKey(id))) {
        places.put(id, place);
      }
    }
    return places;
  }

  /** The part of a level's mapping that names a column's children. */
  public static NameMapping mappingInside(FileColumn column, NameMapping level) {
    return level.find(column.name()).map(NameMapping.Entry::children).orElse(NameMapping.EMPTY);
  }

  private static TarnException mismatch(String reason) {
    return new TarnException(ErrorCode.SCHEMA_MISMATCH, reason + ".");
  }
}
