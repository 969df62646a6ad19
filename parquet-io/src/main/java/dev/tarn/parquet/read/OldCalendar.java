package dev.tarn.parquet.read;

import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.Vector;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.apache.parquet.format.Type;

/**
 * The calendar of Spark 2, and of later Sparks in their legacy mode, which is Databricks' default.
 * It is Julian before 1582 and has no local mean time, so an early date is stored as another number
 * of days than Parquet means by it. The footer says which files use it.
 *
 * @param ofInt96 whether INT96 timestamps use it, and {@code ofOthers} the other timestamps and
 *     dates
 * @param zone the writer's
 */
public record OldCalendar(boolean ofOthers, boolean ofInt96, TimeZone zone) {
  public static final OldCalendar UNUSED =
      new OldCalendar(false, false, TimeZone.getTimeZone("UTC"));

  /** From here on, the two calendars agree on dates. */
  public static final int FIRST_COMMON_DAY = (int) LocalDate.of(1582, 10, 15).toEpochDay();

  /** From the start of 1900, they agree on timestamps in every zone. */
  private static final long FIRST_COMMON_MICROS = -2_208_988_800_000_000L;

  /**
   * No corrected timestamp is this late, two days into 1900. Earlier ones may have changed places:
   * zones' offsets differ by up to a day, and a Julian 29 February falls among the next day's
   * hours.
   */
  public static final long FIRST_UNMOVED_MICROS = FIRST_COMMON_MICROS + 172_800_000_000L;

  private static final String SPARK = "org.apache.spark.";
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final int MICROS_PER_MILLI = 1_000;

  static OldCalendar of(Map<String, String> footer) {
    String version = footer.get(SPARK + "version");
    if (version == null) {
      return UNUSED;
    }
    String zone = footer.get(SPARK + "timeZone");
    return new OldCalendar(
        version.startsWith("2.") || footer.containsKey(SPARK + "legacyDateTime"),
        version.startsWith("2.")
            || version.startsWith("3.0.")
            || footer.containsKey(SPARK + "legacyINT96"),
        zone == null
            ? TimeZone.getDefault()
            : TimeZone.getTimeZone(ZoneId.of(zone, ZoneId.SHORT_IDS)));
  }

  public boolean isUsed() {
    return ofOthers || ofInt96;
  }

  /** Whether a column holds timestamps of this calendar. */
  public boolean movesTimestampsOf(SchemaNode column) {
    return column.type() == Type.INT96
        ? ofInt96
        : ofOthers && column.annotation().meaning() == Annotation.Meaning.TIMESTAMP;
  }

  /** Some steps from a column's stored values to days or microseconds, with the calendar's own. */
  public List<Conversion> correct(SchemaNode column, List<Conversion> steps) {
    List<Conversion> all = new ArrayList<>(steps);
    if (ofOthers && column.annotation().meaning() == Annotation.Meaning.DATE) {
      all.add(0, new Conversion(IntVector::new, OldCalendar::correctDays));
    } else if (movesTimestampsOf(column)) {
      all.add(Conversions.onLongs(this::correctMicros));
    }
    return all;
  }

  private static void correctDays(Vector from, Vector to, int count) {
    int[] source = ((IntVector) from).values();
    int[] target = ((IntVector) to).values();
    for (int row = 0; row < count; row++) {
      int day = source[row];
      target[row] =
          day >= FIRST_COMMON_DAY || from.isNull(row)
              ? day
              : (int) shown(day * MILLIS_PER_DAY, UNUSED.zone).toLocalDate().toEpochDay();
    }
  }

  private long correctMicros(long micros) {
    if (micros >= FIRST_COMMON_MICROS) {
      return micros;
    }
    long millis = Math.floorDiv(micros, MICROS_PER_MILLI);
    long corrected = shown(millis, zone).atZone(zone.toZoneId()).toInstant().toEpochMilli();
    return micros + (corrected - millis) * MICROS_PER_MILLI;
  }

  /** What the writer's calendar and clock showed at a moment. */
  private static LocalDateTime shown(long millis, TimeZone zone) {
    Calendar old = new GregorianCalendar(zone, Locale.ROOT);
    old.setTimeInMillis(millis);
    int year = old.get(Calendar.YEAR);
    long millisOfDay = Math.floorMod(millis + zone.getOffset(millis), MILLIS_PER_DAY);
    // By adding days, since a Julian 29 February may be 1 March here.
    return LocalDate.of(
            old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            old.get(Calendar.MONTH) + 1,
            1)
        .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
        .atStartOfDay()
        .plus(millisOfDay, ChronoUnit.MILLIS);
  }
}
