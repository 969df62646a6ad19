package dev.tarn.format.partition;

import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Whole years, months, days or hours since 1970 in UTC, rounded down. */
public enum TimeTransform implements Transform {
  YEAR,
  MONTH,
  DAY,
  HOUR;

  private static final int EPOCH_YEAR = 1970;
  private static final int MONTHS_PER_YEAR = 12;
  private static final int HOURS_PER_DAY = 24;
  private static final long MICROS_PER_HOUR = Values.MICROS_PER_DAY / HOURS_PER_DAY;

  /** Transforms a date. */
  public int ofDays(int days) {
    return switch (this) {
      case YEAR -> Math.floorDiv(months(days), MONTHS_PER_YEAR);
      case MONTH -> months(days);
      case DAY -> days;
      case HOUR -> days * HOURS_PER_DAY;
    };
  }

  public int ofMicros(long micros) {
    return this == HOUR
        ? (int) Math.floorDiv(micros, MICROS_PER_HOUR)
        : ofDays((int) Math.floorDiv(micros, Values.MICROS_PER_DAY));
  }

  public int ofNanos(long nanos) {
    return ofMicros(Math.floorDiv(nanos, Values.NANOS_PER_MICRO));
  }

  @Override
  public boolean accepts(Type source) {
    return switch (source.kind()) {
      case DATE -> this != HOUR;
      case TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS -> true;
      default -> false;
    };
  }

  @Override
  public Type resultType(Type source) {
    return this == DAY ? Primitive.DATE : Primitive.INT;
  }

  @Override
  public @Nullable Object apply(Type source, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (source.kind()) {
      case DATE -> ofDays((Integer) value);
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> ofNanos((Long) value);
      default -> ofMicros((Long) value);
    };
  }

  @Override
  public boolean preservesOrder() {
    return true;
  }

  @Override
  public String describe(Type resultType, Object result) {
    int units = (Integer) result;
    return switch (this) {
      case YEAR -> String.format(Locale.ROOT, "%04d", EPOCH_YEAR + units);
      case MONTH ->
          LocalDate.EPOCH
              .plusMonths(units)
              .format(DateTimeFormatter.ofPattern("uuuu-MM", Locale.ROOT));
      case DAY -> LocalDate.ofEpochDay(units).toString();
      case HOUR ->
          String.format(
              Locale.ROOT,
              "%s-%02d",
              LocalDate.ofEpochDay(Math.floorDiv(units, HOURS_PER_DAY)),
              Math.floorMod(units, HOURS_PER_DAY));
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /**
   * Months since 1970, without the allocation of a LocalDate. Years start in March here, so that
   * leap days come last.
   */
  private static int months(int days) {
    long sinceMarchOfYearZero = days + 719_468L;
    long era = Math.floorDiv(sinceMarchOfYearZero, 146_097L); // An era is 400 years.
    int dayOfEra = (int) (sinceMarchOfYearZero - era * 146_097L);
    int yearOfEra = (dayOfEra - dayOfEra / 1_460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
    int dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
    int monthsSinceMarch = (5 * dayOfYear + 2) / 153;
    return (int) ((era * 400 + yearOfEra - EPOCH_YEAR) * MONTHS_PER_YEAR + monthsSinceMarch + 2);
  }
}
