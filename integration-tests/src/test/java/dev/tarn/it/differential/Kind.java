package dev.tarn.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column's type, with values that have tripped up table formats. Whole numbers are Longs and
 * floating-point ones Doubles, so that widening a column changes no value. Bytes are hex text.
 */
enum Kind {
  BOOLEAN("BOOLEAN", List.of(false, true)),
  INT("INT", List.of(-2147483648L, -101L, -10L, -1L, 0L, 1L, 7L, 10L, 99L, 2147483647L)),
  LONG("BIGINT", List.of(Long.MIN_VALUE, -4294967297L, -10L, 0L, 7L, 4294967296L, Long.MAX_VALUE)),
  FLOAT(
      "FLOAT", List.of(Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, (double) 0.1f, 7.0, Double.NaN)),
  DOUBLE(
      "DOUBLE",
      List.of(
          -1e300, -1.5, -0.0, 0.0, Double.MIN_VALUE, 0.1, Double.POSITIVE_INFINITY, Double.NaN)),
  SMALL_DECIMAL("DECIMAL(9,2)", decimals("-9999999.90", "-0.01", "0.00", "1.28", "9999999.99")),
  MEDIUM_DECIMAL("DECIMAL(18,2)", decimals("-21474836.49", "0.00", "1.28", "9999999999999999.99")),
  LARGE_DECIMAL(
      "DECIMAL(38,2)",
      decimals("-92233720368547758.09", "-1.29", "0.00", "1.28", "9".repeat(36) + ".99")),
  STRING(
      "STRING",
      List.of(
          "",
          " ",
          "a",
          "ab",
          "abc/d=e",
          "null",
          "a long text with a tail",
          "a long text with another tail",
          "é",
          "\uFFFC",
          "😀",
          "😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀")),
  BINARY("BINARY", List.of("", "00", "0001", "7f", "80", "ff", "ff".repeat(20))),
  DATE(
      "DATE",
      Stream.of("0001-01-01", "1582-10-10", "1969-12-31", "1970-01-01", "2024-02-29", "9999-12-31")
          .map(LocalDate::parse)
          .toList()),
  TIMESTAMP("TIMESTAMP", times().map(time -> time.toInstant(ZoneOffset.UTC)).toList()),
  TIMESTAMP_NTZ("TIMESTAMP_NTZ", times().toList()),
  LIST("ARRAY<STRING>", List.of(List.of(), List.of("a"), Arrays.asList("b", null, "b"))),
  MAP("MAP<STRING,INT>", List.of(Map.of(), Map.of("a", 1), Map.of("a", 2, "b", -3))),
  /** Its type and values come from its column's fields. */
  STRUCT("", List.of());

  final String sql;
  final List<?> values;

  Kind(String sql, List<?> values) {
    this.sql = sql;
    this.values = values;
  }

  boolean isScalar() {
    return this != LIST && this != MAP && this != STRUCT;
  }

  boolean isFloatingPoint() {
    return this == FLOAT || this == DOUBLE;
  }

  Optional<Kind> widened() {
    return Optional.ofNullable(
        Map.of(
                INT,
                LONG,
                FLOAT,
                DOUBLE,
                SMALL_DECIMAL,
                MEDIUM_DECIMAL,
                MEDIUM_DECIMAL,
                LARGE_DECIMAL)
            .get(this));
  }

  /** The partition transforms that apply, with %s for the column. */
  List<String> transforms() {
    return switch (this) {
      case BOOLEAN, FLOAT, DOUBLE -> List.of("%s");
      case INT, LONG, SMALL_DECIMAL, MEDIUM_DECIMAL, LARGE_DECIMAL ->
          List.of("%s", "bucket(3, %s)", "truncate(10, %s)");
      case STRING, BINARY -> List.of("%s", "bucket(2, %s)", "truncate(1, %s)");
      case DATE -> List.of("%s", "bucket(4, %s)", "years(%s)", "months(%s)", "days(%s)");
      case TIMESTAMP, TIMESTAMP_NTZ -> List.of("%s", "years(%s)", "days(%s)", "hours(%s)");
      case LIST, MAP, STRUCT -> List.of();
    };
  }

  /** SQL's order, in which NaN is the greatest number and the two zeros are equal. */
  @SuppressWarnings("unchecked") // Both are values of this kind.
  int compare(Object left, Object right) {
    if (isFloatingPoint()) {
      return Double.compare((Double) left + 0.0, (Double) right + 0.0);
    }
    return this == STRING
        ? Arrays.compareUnsigned(left.toString().getBytes(UTF_8), right.toString().getBytes(UTF_8))
        : ((Comparable<Object>) left).compareTo(right);
  }

  /** A scalar that Spark returned, in the form that the model uses. */
  Object fromSpark(Object value) {
    return switch (this) {
      case INT -> ((Integer) value).longValue();
      case FLOAT -> ((Float) value).doubleValue();
      case BINARY -> HexFormat.of().formatHex((byte[]) value);
      default -> value;
    };
  }

  private static List<BigDecimal> decimals(String... texts) {
    return Stream.of(texts).map(BigDecimal::new).toList();
  }

  private static Stream<LocalDateTime> times() {
    return Stream.of(
            "1500-06-01T00:00:01",
            "1969-12-31T23:00:00",
            "1969-12-31T23:59:59.999999",
            "1970-01-01T00:00:00",
            "2024-02-29T12:30:00.000001",
            "2024-03-01T00:00:00")
        .map(LocalDateTime::parse);
  }
}
