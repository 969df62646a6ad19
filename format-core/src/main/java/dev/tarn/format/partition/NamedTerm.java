package dev.tarn.format.partition;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Locale;

/** A transform of a column that is known only by name, as a user writes it in DDL. */
public record NamedTerm(List<String> column, Transform transform) {
  /** A key of a sort order. */
  public record Sorted(NamedTerm term, boolean ascending, boolean nullsFirst) {
    public SortField bind(Schema schema) {
      return new SortField(term.sourceIn(schema).id(), term.transform, ascending, nullsFirst);
    }
  }

  /**
   * The term for a call such as {@code days(ts)} or {@code bucket(16, id)}, under any of the
   * function's SQL names.
   */
  public static NamedTerm call(String function, List<Long> numbers, List<List<String>> columns) {
    String name = function.toLowerCase(Locale.ROOT);
    boolean takesNumber = name.equals("bucket") || name.equals("truncate");
    if (columns.size() != 1
        || numbers.size() != (takesNumber ? 1 : 0)
        || numbers.stream().anyMatch(number -> number != number.intValue())) {
      throw unknownFunction(function);
    }
    Transform transform =
        switch (name) {
          case "identity" -> Transform.identity();
          case "void" -> Transform.alwaysNull();
          case "bucket" -> new Bucket(numbers.get(0).intValue());
          case "truncate" -> new Truncate(numbers.get(0).intValue());
          case "year", "years" -> TimeTransform.YEAR;
          case "month", "months" -> TimeTransform.MONTH;
          case "day", "days", "date" -> TimeTransform.DAY;
          case "hour", "hours", "date_hour" -> TimeTransform.HOUR;
          default -> throw unknownFunction(function);
        };
    return new NamedTerm(columns.get(0), transform);
  }

  public Field sourceIn(Schema schema) {
    return schema.findField(column).orElseThrow(() -> schema.noSuchColumn(column));
  }

  @Override
  public String toString() {
    String name = String.join(".", column);
    return transform instanceof Transform.Identity ? name : transform + "(" + name + ")";
  }

  private static TarnException unknownFunction(String function) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        """
        Cannot partition or sort by '%s' with these arguments. Use a column, year(column), month(column), \
        day(column), hour(column), bucket(count, column) or truncate(width, column).\
        """
            .formatted(function));
  }
}
