package dev.tarn.format.read;

import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.MapVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The vector of each type, and single values in and out of it. A list's value is a List, a map's a
 * Map, a struct's a Map from field id to value, and a variant's a List of its metadata and value.
 */
public final class Vectors {
  /** The most digits of a decimal that is held as an int. */
  public static final int INT_DIGITS = 9;

  /** The most digits of a decimal that is held as a long. */
  public static final int LONG_DIGITS = 18;

  private Vectors() {}

  /** A new, empty vector for a type. */
  public static Vector create(Type type) {
    return switch (type.kind()) {
      case BOOLEAN, UNKNOWN -> new BooleanVector();
      case INT, DATE -> new IntVector();
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> new LongVector();
      case FLOAT -> new FloatVector();
      case DOUBLE -> new DoubleVector();
      case DECIMAL -> forDigits(((DecimalType) type).precision());
      case STRING, UUID, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> new BytesVector();
      case VARIANT -> new StructVector(List.of(new BytesVector(), new BytesVector()));
      case STRUCT -> new StructVector(create(type.fields()));
      case LIST -> new ListVector(create(((ListType) type).element().type()));
      case MAP ->
          new MapVector(
              create(((MapType) type).key().type()), create(((MapType) type).value().type()));
    };
  }

  /** A new, empty vector for each field. */
  public static List<Vector> create(List<Field> fields) {
    return fields.stream().map(field -> create(field.type())).toList();
  }

  /** The value of a row. */
  public static @Nullable Object get(Type type, Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    } else if (type.isNested()) {
      return getNested(type, vector, row);
    } else if (vector instanceof BytesVector bytes) {
      return Values.fromBytes(type, ByteBuffer.wrap(bytes.toBytes(row)));
    }
    Object value = vector.boxed(row);
    return type instanceof DecimalType decimal && value instanceof Number unscaled
        ? BigDecimal.valueOf(unscaled.longValue(), decimal.scale())
        : value;
  }

  /** Sets a row that was not set since the vector's last reset, growing the vector as needed. */
  public static void set(Type type, Vector vector, int row, @Nullable Object value) {
    vector.ensureCapacity(row + 1);
    if (value == null) {
      setNulls(vector, row, row + 1);
    } else if (type.isNested()) {
      setNested(type, vector, row, value);
    } else if (vector instanceof StructVector variant) {
      for (int part = 0; part < variant.fields().size(); part++) {
        ByteBuffer bytes = (ByteBuffer) ((List<?>) value).get(part);
        ((BytesVector) variant.field(part)).set(row, Values.toArray(bytes));
      }
    } else {
      fillPrimitive(type, vector, row, row + 1, value);
    }
  }

  /** Sets the first rows of an empty vector to one value. */
  public static void fill(Type type, Vector vector, int rowCount, @Nullable Object value) {
    vector.ensureCapacity(rowCount);
    if (value == null) {
      setNulls(vector, 0, rowCount);
    } else if (vector instanceof BytesVector bytes) {
      BytesVector onlyEntry = new BytesVector();
      set(type, onlyEntry, 0, value);
      Arrays.fill(bytes.ids(), 0, rowCount, 0);
      bytes.useDictionary(onlyEntry, 1, rowCount);
    } else if (type.kind() == Type.Kind.STRUCT) {
      for (int i = 0; i < type.fields().size(); i++) {
        Field field = type.fields().get(i);
        fill(field.type(), ((StructVector) vector).field(i), rowCount, fieldValue(field, value));
      }
    } else if (type.isOrdered()) {
      fillPrimitive(type, vector, 0, rowCount, value);
    } else {
      for (int row = 0; row < rowCount; row++) {
        set(type, vector, row, value);
      }
    }
  }

  private static Vector forDigits(int digits) {
    if (digits <= INT_DIGITS) {
      return new IntVector();
    }
    return digits <= LONG_DIGITS ? new LongVector() : new BytesVector();
  }

  private static void setNulls(Vector vector, int from, int to) {
    vector.setNulls(from, to);
    if (vector instanceof StructVector struct) {
      struct.fields().forEach(field -> setNulls(field, from, to));
    }
  }

  private static void fillPrimitive(Type type, Vector vector, int from, int to, Object given) {
    Object value = Values.widen(type, given);
    if (type instanceof DecimalType decimal) {
      BigDecimal scaled = ((BigDecimal) value).setScale(decimal.scale());
      value = vector instanceof BytesVector ? scaled : scaled.unscaledValue();
    }
    if (vector instanceof IntVector ints) {
      Arrays.fill(ints.values(), from, to, ((Number) value).intValue());
    } else if (vector instanceof LongVector longs) {
      Arrays.fill(longs.values(), from, to, ((Number) value).longValue());
    } else if (vector instanceof DoubleVector doubles) {
      Arrays.fill(doubles.values(), from, to, ((Number) value).doubleValue());
    } else if (vector instanceof FloatVector floats) {
      Arrays.fill(floats.values(), from, to, ((Number) value).floatValue());
    } else if (vector instanceof BooleanVector booleans) {
      Arrays.fill(booleans.values(), from, to, (Boolean) value);
    } else {
      byte[] bytes = Values.toArray(Values.toBytes(type, value));
      for (int row = from; row < to; row++) {
        ((BytesVector) vector).set(row, bytes);
      }
    }
  }

  private static Object getNested(Type type, Vector vector, int row) {
    List<Field> fields = type.fields();
    if (vector instanceof ListVector list) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (int i = 0; i < list.lengths()[row]; i++) {
        elements.add(get(fields.get(0).type(), list.elements(), list.starts()[row] + i));
      }
      return elements;
    }
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    if (vector instanceof MapVector map) {
      for (int i = map.starts()[row]; i < map.starts()[row] + map.lengths()[row]; i++) {
        entries.put(
            get(fields.get(0).type(), map.keys(), i), get(fields.get(1).type(), map.values(), i));
      }
    } else {
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        entries.put(field.id(), get(field.type(), ((StructVector) vector).field(i), row));
      }
    }
    return entries;
  }

  private static void setNested(Type type, Vector vector, int row, Object value) {
    List<Field> fields = type.fields();
    if (vector instanceof ListVector list) {
      int next = list.allocate(row, ((List<?>) value).size());
      for (Object element : (List<?>) value) {
        set(fields.get(0).type(), list.elements(), next++, element);
      }
    } else if (vector instanceof MapVector map) {
      int next = map.allocate(row, ((Map<?, ?>) value).size());
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        set(fields.get(0).type(), map.keys(), next, entry.getKey());
        set(fields.get(1).type(), map.values(), next++, entry.getValue());
      }
    } else {
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        set(field.type(), ((StructVector) vector).field(i), row, fieldValue(field, value));
      }
    }
  }

  /** A struct's default leaves its fields to their own defaults. */
  private static @Nullable Object fieldValue(Field field, Object struct) {
    Map<?, ?> values = (Map<?, ?>) struct;
    return values.containsKey(field.id()) ? values.get(field.id()) : field.initialDefault();
  }
}
