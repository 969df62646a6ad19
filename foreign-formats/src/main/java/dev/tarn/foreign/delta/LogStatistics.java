package dev.tarn.foreign.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Json;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.ValueText;
import dev.tarn.format.schema.Values;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log's statistics as bounds that are safe to prune by. Delta cuts strings short and
 * timestamps to milliseconds, so those are widened. What cannot be trusted is left out.
 */
final class LogStatistics {
  private static final long MICROS_CUT_OFF = 999;
  private static final long MICROS_PER_MINUTE = 60_000_000;

  /** From 1973 on, every zone's offset is whole minutes. Delta 3 leaves out an offset's seconds. */
  private static final long FIRST_EXACT_OFFSET_MICROS = 94_694_400_000_000L;

  /** Some writers pass decimals through a double, which keeps this many digits. */
  private static final int EXACT_DIGITS = 15;

  private final DeltaColumns columns;
  private final long records;
  private final boolean tight;
  private final Map<Integer, ColumnStatistics> found = new HashMap<>();

  private LogStatistics(DeltaColumns columns, long records, boolean tight) {
    this.columns = columns;
    this.records = records;
    this.tight = tight;
  }

  /** Statistics are optional, so unreadable ones count as none. */
  static JsonNode parse(@Nullable String json) {
    try {
      return json == null ? MissingNode.getInstance() : Json.parse(json);
    } catch (TarnException e) {
      return MissingNode.getInstance();
    }
  }

  /** Whether the statistics are those of the file's live rows, and not of rows deleted since. */
  static boolean areTight(JsonNode json) {
    return json.path("tightBounds").asBoolean(true);
  }

  static Map<Integer, ColumnStatistics> convert(DeltaColumns columns, JsonNode json, long records) {
    LogStatistics statistics = new LogStatistics(columns, records, areTight(json));
    statistics.add(
        columns.schema().fields(),
        json.path("minValues"),
        json.path("maxValues"),
        json.path("nullCount"));
    return statistics.found;
  }

  private void add(List<Field> fields, JsonNode least, JsonNode greatest, JsonNode nulls) {
    for (Field field : fields) {
      String name = columns.physicalName(field.id());
      Type type = field.type();
      if (type.kind() == Type.Kind.STRUCT) {
        add(type.fields(), least.path(name), greatest.path(name), nulls.path(name));
      } else if (type.isOrdered()
          && nulls.has(name)
          && !columns.widenedIds().contains(field.id())) {
        found.put(
            field.id(),
            new ColumnStatistics(
                null,
                records,
                nullCount(nulls.path(name)),
                null,
                bytes(type, below(type, value(type, least.path(name)))),
                bytes(type, above(type, value(type, greatest.path(name))))));
      }
    }
  }

  private @Nullable Long nullCount(JsonNode count) {
    boolean trusted = tight || count.asLong() == 0 || count.asLong() == records;
    return count.isIntegralNumber() && trusted ? count.asLong() : null;
  }

  private static @Nullable Object value(Type type, JsonNode json) {
    if (!json.isValueNode() || json.isNull()) {
      return null;
    }
    try {
      return switch (type.kind()) {
        case INT, LONG, DATE, TIMESTAMP, TIMESTAMPTZ, STRING ->
            ValueText.parse(type, json.asText());
        case DOUBLE -> json.isNumber() ? json.doubleValue() : null;
        case DECIMAL -> decimal((DecimalType) type, json);
        default -> null;
      };
    } catch (TarnException | ArithmeticException unreadable) {
      return null;
    }
  }

  private static @Nullable Object decimal(DecimalType type, JsonNode json) {
    BigDecimal value = json.isNumber() ? json.decimalValue().setScale(type.scale()) : null;
    return value != null && value.precision() <= EXACT_DIGITS ? value : null;
  }

  private static @Nullable Object below(Type type, @Nullable Object least) {
    return least instanceof Long micros ? (Object) (micros - offsetError(type, micros)) : least;
  }

  private static long offsetError(Type type, long micros) {
    return type.kind() == Type.Kind.TIMESTAMPTZ && micros < FIRST_EXACT_OFFSET_MICROS
        ? MICROS_PER_MINUTE
        : 0;
  }

  /** A value that nothing which was cut down to {@code greatest} can exceed. */
  private static @Nullable Object above(Type type, @Nullable Object greatest) {
    if (greatest instanceof String prefix) {
      // Whatever follows the last ASCII character, the next character in its place is greater.
      for (int at = prefix.length() - 1; at >= 0; at--) {
        if (prefix.charAt(at) < Byte.MAX_VALUE) {
          return prefix.substring(0, at) + (char) (prefix.charAt(at) + 1);
        }
      }
      return null;
    }
    boolean isTime = type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.TIMESTAMPTZ;
    return isTime && greatest instanceof Long micros
        ? (Object) (micros + MICROS_CUT_OFF + offsetError(type, micros))
        : greatest;
  }

  private static byte @Nullable [] bytes(Type type, @Nullable Object value) {
    return value == null ? null : Values.toArray(Values.toBytes(type, value));
  }
}
