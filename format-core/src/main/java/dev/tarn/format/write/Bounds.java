package dev.tarn.format.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.Type;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/** Turns a column's least and greatest values into a manifest's bounds. Null means no bound. */
final class Bounds {
  private Bounds() {}

  /** At most {@code length} code points or bytes that no value is below. */
  static byte @Nullable [] lower(Type type, Statistics<?> statistics, int length) {
    return lower(type, encoded(type, statistics.genericGetMin(), statistics.getMinBytes()), length);
  }

  /** At most {@code length} code points or bytes that no value is above. */
  static byte @Nullable [] upper(Type type, Statistics<?> statistics, int length) {
    return upper(type, encoded(type, statistics.genericGetMax(), statistics.getMaxBytes()), length);
  }

  /** The same statistics with bounds of at most {@code length}; with 0, without bounds. */
  static ColumnStatistics shorten(Type type, ColumnStatistics all, int length) {
    byte[] least = all.lowerBound();
    byte[] greatest = all.upperBound();
    return new ColumnStatistics(
        all.sizeBytes(),
        all.valueCount(),
        all.nullCount(),
        all.nanCount(),
        least == null || length == 0 ? null : lower(type, least, length),
        greatest == null || length == 0 ? null : upper(type, greatest, length));
  }

  private static byte @Nullable [] lower(Type type, byte[] least, int length) {
    return switch (type.kind()) {
      case STRING -> validText(textPrefix(least, length));
      case BINARY -> Arrays.copyOf(least, Math.min(length, least.length));
      default -> least;
    };
  }

  private static byte @Nullable [] upper(Type type, byte[] greatest, int length) {
    return switch (type.kind()) {
      case STRING -> upperText(greatest, length);
      case BINARY -> greatest.length <= length ? greatest : nextBytes(greatest, length);
      default -> greatest;
    };
  }

  private static byte[] encoded(Type type, Object value, byte[] bytes) {
    return type.kind() == Type.Kind.DECIMAL ? unscaled(value, bytes) : bytes;
  }

  private static byte[] unscaled(Object value, byte[] bytes) {
    return (value instanceof Number number
            ? BigInteger.valueOf(number.longValue())
            : new BigInteger(bytes))
        .toByteArray();
  }

  private static byte[] textPrefix(byte[] text, int codePoints) {
    return Arrays.copyOf(text, new Truncate(codePoints).utf8Length(text, 0, text.length));
  }

  /** Spark's strings may hold any bytes, and decoding those would move the bound. */
  private static byte @Nullable [] validText(byte[] text) {
    return Arrays.equals(new String(text, UTF_8).getBytes(UTF_8), text) ? text : null;
  }

  private static byte @Nullable [] upperText(byte[] text, int length) {
    byte[] prefix = validText(textPrefix(text, length));
    if (prefix == null || prefix.length == text.length) {
      return prefix;
    }
    int[] codePoints = new String(prefix, UTF_8).codePoints().toArray();
    for (int i = codePoints.length - 1; i >= 0; i--) {
      if (codePoints[i] < Character.MAX_CODE_POINT) {
        boolean beforeSurrogates = codePoints[i] == Character.MIN_SURROGATE - 1;
        codePoints[i] = beforeSurrogates ? Character.MAX_SURROGATE + 1 : codePoints[i] + 1;
        return new String(codePoints, 0, i + 1).getBytes(UTF_8);
      }
    }
    return null;
  }

  private static byte @Nullable [] nextBytes(byte[] bytes, int length) {
    for (int i = length - 1; i >= 0; i--) {
      if (bytes[i] != (byte) 0xff) {
        byte[] next = Arrays.copyOf(bytes, i + 1);
        next[i]++;
        return next;
      }
    }
    return null;
  }
}
