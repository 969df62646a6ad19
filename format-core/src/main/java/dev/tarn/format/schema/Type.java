package dev.tarn.format.schema;

import java.io.Serializable;
import java.util.List;

/**
 * The type of a column. Switch over {@link #kind()}; {@code toString} gives the spec's spelling.
 *
 * <p>A single value is a Boolean, Integer (int, date), Long (long, time, timestamps), Float,
 * Double, BigDecimal, String, UUID or ByteBuffer (binary, fixed, geospatial); see {@link Values}.
 */
public sealed interface Type extends Serializable
    permits Primitive,
        DecimalType,
        FixedType,
        GeometryType,
        GeographyType,
        StructType,
        ListType,
        MapType {

  /** A type without its parameters. */
  enum Kind {
    BOOLEAN,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIMESTAMP_NS,
    TIMESTAMPTZ_NS,
    STRING,
    UUID,
    FIXED,
    BINARY,
    UNKNOWN,
    VARIANT,
    GEOMETRY,
    GEOGRAPHY,
    STRUCT,
    LIST,
    MAP
  }

  /**
   * This and the two factories below serve code that imports an engine's classes of the same names.
   */
  static Type struct(List<Field> fields) {
    return new StructType(fields);
  }

  static Type map(Field key, Field value) {
    return new MapType(key, value);
  }

  static Type decimal(int precision, int scale) {
    return new DecimalType(precision, scale);
  }

  Kind kind();

  /**
   * The fields directly inside: a struct's, a list's element, or a map's key and value. Otherwise
   * empty.
   */
  default List<Field> fields() {
    return List.of();
  }

  /** The same type around other children, given in the order of {@link #fields()}. */
  default Type withFields(List<Field> fields) {
    return this;
  }

  default boolean isNested() {
    return kind() == Kind.STRUCT || kind() == Kind.LIST || kind() == Kind.MAP;
  }

  default boolean isFloatingPoint() {
    return kind() == Kind.FLOAT || kind() == Kind.DOUBLE;
  }

  /** Whether values have an order, and so can be compared, bounded and partitioned by. */
  default boolean isOrdered() {
    return switch (kind()) {
      case UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP -> false;
      default -> true;
    };
  }

  /** The first format version that has this type, not counting its children. */
  default int minFormatVersion() {
    return switch (kind()) {
      case TIMESTAMP_NS, TIMESTAMPTZ_NS, UNKNOWN, VARIANT, GEOMETRY, GEOGRAPHY -> 3;
      default -> 1;
    };
  }
}
