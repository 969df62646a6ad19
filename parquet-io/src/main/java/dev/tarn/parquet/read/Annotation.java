package dev.tarn.parquet.read;

import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;

/**
 * What a column's physical values mean, whether the file says so with a logical type or with an
 * older converted type.
 *
 * @param precision a decimal's digits, or an integer's bits
 * @param scale digits after the point: a decimal's, or those of a second in a time or timestamp
 */
public record Annotation(Meaning meaning, int precision, int scale) {
  /** The kinds of annotation. */
  public enum Meaning {
    NONE,
    TEXT,
    UUID,
    SIGNED,
    UNSIGNED,
    DECIMAL,
    DATE,
    TIME,
    TIMESTAMP,
    LOCAL_TIMESTAMP,
    FLOAT16,
    /** Values whose statistics follow no order that we know: intervals, shapes, later additions. */
    UNORDERED,
    ALWAYS_NULL
  }

  static Annotation of(SchemaElement element) {
    if (element.isSetLogicalType() && element.logicalType.isSet()) {
      return of(element.logicalType);
    }
    if (element.converted_type == null) {
      return of(element.isSetLogicalType() ? Meaning.UNORDERED : Meaning.NONE);
    }
    return switch (element.converted_type) {
      case DECIMAL -> new Annotation(Meaning.DECIMAL, element.precision, element.scale);
      case DATE -> of(Meaning.DATE);
      case TIME_MILLIS -> new Annotation(Meaning.TIME, 0, 3);
      case TIME_MICROS -> new Annotation(Meaning.TIME, 0, 6);
      case TIMESTAMP_MILLIS -> new Annotation(Meaning.TIMESTAMP, 0, 3);
      case TIMESTAMP_MICROS -> new Annotation(Meaning.TIMESTAMP, 0, 6);
      case UINT_8 -> new Annotation(Meaning.UNSIGNED, 8, 0);
      case UINT_16 -> new Annotation(Meaning.UNSIGNED, 16, 0);
      case UINT_32 -> new Annotation(Meaning.UNSIGNED, 32, 0);
      case UINT_64 -> new Annotation(Meaning.UNSIGNED, 64, 0);
      case INT_8 -> new Annotation(Meaning.SIGNED, 8, 0);
      case INT_16 -> new Annotation(Meaning.SIGNED, 16, 0);
      case UTF8, ENUM, JSON -> of(Meaning.TEXT);
      case INTERVAL -> of(Meaning.UNORDERED);
      default -> of(Meaning.NONE);
    };
  }

  private static Annotation of(LogicalType type) {
    return switch (type.getSetField()) {
      case DECIMAL ->
          new Annotation(Meaning.DECIMAL, type.getDECIMAL().precision, type.getDECIMAL().scale);
      case DATE -> of(Meaning.DATE);
      case TIME -> new Annotation(Meaning.TIME, 0, digits(type.getTIME().unit));
      case TIMESTAMP ->
          new Annotation(
              type.getTIMESTAMP().isAdjustedToUTC ? Meaning.TIMESTAMP : Meaning.LOCAL_TIMESTAMP,
              0,
              digits(type.getTIMESTAMP().unit));
      case INTEGER ->
          new Annotation(
              type.getINTEGER().isSigned ? Meaning.SIGNED : Meaning.UNSIGNED,
              type.getINTEGER().bitWidth,
              0);
      case FLOAT16 -> of(Meaning.FLOAT16);
      case UNKNOWN -> of(Meaning.ALWAYS_NULL);
      case STRING, ENUM, JSON -> of(Meaning.TEXT);
      case UUID -> of(Meaning.UUID);
      case BSON -> of(Meaning.NONE);
      default -> of(Meaning.UNORDERED);
    };
  }

  private static Annotation of(Meaning meaning) {
    return new Annotation(meaning, 0, 0);
  }

  private static int digits(TimeUnit unit) {
    return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : 9;
  }

  @Override
  public String toString() {
    return switch (meaning) {
      case NONE, SIGNED, UNORDERED -> "";
      case DECIMAL -> " (DECIMAL(%d, %d))".formatted(precision, scale);
      case TIME, TIMESTAMP, LOCAL_TIMESTAMP -> " (%s(%d))".formatted(meaning, scale);
      case TEXT, UUID, UNSIGNED, DATE, FLOAT16, ALWAYS_NULL -> " (" + meaning + ")";
    };
  }
}
