package dev.tarn.format.read;

import static org.apache.parquet.format.Type.BOOLEAN;
import static org.apache.parquet.format.Type.BYTE_ARRAY;
import static org.apache.parquet.format.Type.DOUBLE;
import static org.apache.parquet.format.Type.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.format.Type.FLOAT;
import static org.apache.parquet.format.Type.INT32;
import static org.apache.parquet.format.Type.INT64;
import static org.apache.parquet.format.Type.INT96;

import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.FixedType;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.read.Annotation;
import dev.tarn.parquet.read.Annotation.Meaning;
import dev.tarn.parquet.read.Conversion;
import dev.tarn.parquet.read.Conversions;
import dev.tarn.parquet.read.SchemaNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which Parquet columns hold values of a type, and how those get into that type's vector. */
public final class StoredTypes {
  private static final int MICRO_DIGITS = 6;
  private static final int NANO_DIGITS = 9;
  private static final int SECONDS_PER_DAY = 86_400;
  private static final int UUID_BYTES = 16;

  private StoredTypes() {}

  /** The steps from a column's physical values to a type; empty if it cannot be read as that. */
  public static Optional<List<Conversion>> conversions(SchemaNode column, Type type) {
    Meaning meaning = column.annotation().meaning();
    boolean bytes =
        (column.type() == BYTE_ARRAY || column.type() == FIXED_LEN_BYTE_ARRAY)
            && meaning != Meaning.DECIMAL;
    return switch (type.kind()) {
      case BOOLEAN -> when(column.type() == BOOLEAN);
      case INT -> when(fitsInt(column));
      case DATE -> when(column.type() == INT32 && (meaning == Meaning.DATE || fitsInt(column)));
      case LONG -> toLong(column);
      case FLOAT -> toFloat(column);
      case DOUBLE -> toDouble(column);
      case DECIMAL -> toDecimal(column, (DecimalType) type);
      case TIME -> toTime(column);
      case TIMESTAMP, TIMESTAMPTZ -> toTimestamp(column, MICRO_DIGITS);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> toTimestamp(column, NANO_DIGITS);
      case STRING, BINARY, GEOMETRY, GEOGRAPHY -> when(bytes);
      case UUID -> when(bytes && column.typeLength() == UUID_BYTES);
      case FIXED ->
          when(
              bytes
                  && (column.type() == BYTE_ARRAY
                      || column.typeLength() == ((FixedType) type).length()));
      case UNKNOWN, VARIANT, STRUCT, LIST, MAP -> Optional.empty();
    };
  }

  private static Optional<List<Conversion>> when(boolean fits, Conversion... steps) {
    return fits ? Optional.of(List.of(steps)) : Optional.empty();
  }

  private static boolean isInteger(SchemaNode column) {
    Meaning meaning = column.annotation().meaning();
    return (column.type() == INT32 || column.type() == INT64)
        && (meaning == Meaning.NONE || meaning == Meaning.SIGNED || meaning == Meaning.UNSIGNED);
  }

  /** Whether an integer column uses its sign bit as a digit. */
  private static boolean usesSignBit(SchemaNode column) {
    Annotation annotation = column.annotation();
    return annotation.meaning() == Meaning.UNSIGNED && annotation.precision() >= Integer.SIZE;
  }

  private static boolean fitsInt(SchemaNode column) {
    return column.type() == INT32 && isInteger(column) && !usesSignBit(column);
  }

  private static Conversion intToLong(SchemaNode column) {
    return usesSignBit(column) ? Conversions.UNSIGNED_INT_TO_LONG : Conversions.INT_TO_LONG;
  }

  private static Optional<List<Conversion>> toLong(SchemaNode column) {
    return column.type() == INT32
        ? when(isInteger(column), intToLong(column))
        : when(isInteger(column) && !usesSignBit(column));
  }

  private static Optional<List<Conversion>> toFloat(SchemaNode column) {
    return column.annotation().meaning() == Meaning.FLOAT16
        ? when(column.typeLength() == Short.BYTES, Conversions.FLOAT16_TO_FLOAT)
        : when(column.type() == FLOAT);
  }

  private static Optional<List<Conversion>> toDouble(SchemaNode column) {
    return when(column.type() == DOUBLE)
        .or(() -> when(fitsInt(column), Conversions.INT_TO_DOUBLE))
        .or(() -> toFloat(column).map(steps -> plus(steps, Conversions.FLOAT_TO_DOUBLE)));
  }

  private static Optional<List<Conversion>> toTime(SchemaNode column) {
    Annotation annotation = column.annotation();
    if (annotation.meaning() != Meaning.TIME) {
      return when(column.type() == INT64 && annotation.meaning() == Meaning.NONE);
    }
    return when(column.type() == INT64)
        .or(() -> when(column.type() == INT32, Conversions.INT_TO_LONG))
        .map(steps -> rescaled(steps, MICRO_DIGITS - annotation.scale()));
  }

  private static Optional<List<Conversion>> toTimestamp(SchemaNode column, int digits) {
    Annotation annotation = column.annotation();
    if (column.type() == INT96) {
      return when(true, Conversions.fromInt96(powerOfTen(NANO_DIGITS - digits)));
    }
    return switch (annotation.meaning()) {
      case DATE ->
          when(
              column.type() == INT32,
              Conversions.INT_TO_LONG,
              Conversions.multiply(SECONDS_PER_DAY * powerOfTen(digits)));
      case TIMESTAMP, LOCAL_TIMESTAMP ->
          when(column.type() == INT64).map(steps -> rescaled(steps, digits - annotation.scale()));
      default -> when(column.type() == INT64 && annotation.meaning() == Meaning.NONE);
    };
  }

  private static Optional<List<Conversion>> toDecimal(SchemaNode column, DecimalType type) {
    Annotation stored = column.annotation();
    if (isInteger(column)) {
      stored = new Annotation(Meaning.DECIMAL, column.type() == INT32 ? 10 : 20, 0);
    }
    boolean bytes = column.type() == BYTE_ARRAY || column.type() == FIXED_LEN_BYTE_ARRAY;
    int shift = type.scale() - stored.scale();
    if (stored.meaning() != Meaning.DECIMAL
        || !(bytes || column.type() == INT32 || column.type() == INT64)
        || shift < 0
        || stored.scale() < 0
        || stored.precision() + shift > type.precision()) {
      return Optional.empty();
    }
    if (column.type() == INT32 && shift == 0 && type.precision() <= Vectors.INT_DIGITS) {
      return when(true);
    }
    List<Conversion> steps = column.type() == INT32 ? List.of(intToLong(column)) : List.of();
    if (type.precision() <= Vectors.LONG_DIGITS) {
      steps = rescaled(bytes ? List.of(Conversions.BYTES_TO_LONG) : steps, shift);
      return Optional.of(
          type.precision() <= Vectors.INT_DIGITS ? plus(steps, Conversions.LONG_TO_INT) : steps);
    }
    if (!bytes) {
      boolean unsigned = usesSignBit(column);
      steps =
          plus(steps, unsigned ? Conversions.UNSIGNED_LONG_TO_BYTES : Conversions.LONG_TO_BYTES);
    }
    return Optional.of(
        shift == 0 ? steps : plus(steps, Conversions.multiply(BigInteger.TEN.pow(shift))));
  }

  /** These steps, and then moving the point of longs by some digits. */
  private static List<Conversion> rescaled(List<Conversion> steps, int digits) {
    long factor = powerOfTen(Math.abs(digits));
    if (digits == 0) {
      return steps;
    }
    return plus(steps, digits > 0 ? Conversions.multiply(factor) : Conversions.divide(factor));
  }

  private static List<Conversion> plus(List<Conversion> steps, Conversion last) {
    List<Conversion> all = new ArrayList<>(steps);
    all.add(last);
    return all;
  }

  private static long powerOfTen(int exponent) {
    return BigInteger.TEN.pow(exponent).longValueExact();
  }
}
