package dev.tarn.format.partition;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import org.jspecify.annotations.Nullable;

/**
 * Spreads values over {@code count} buckets by their 32-bit Murmur3 hash (the spec's Appendix B).
 */
public record Bucket(int count) implements Transform {
  public Bucket {
    if (count <= 0) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "The number of buckets must be positive, not %d.".formatted(count));
    }
  }

  /** The bucket of an int, long, date, time or microsecond timestamp. */
  public int ofLong(long value) {
    return ofHash(Murmur3.hash(value));
  }

  /** The bucket of a nanosecond timestamp, which is that of its microsecond. */
  public int ofNanos(long nanos) {
    return ofLong(Math.floorDiv(nanos, Values.NANOS_PER_MICRO));
  }

  /** The bucket of a decimal whose unscaled value fits a long. */
  public int ofUnscaled(long unscaled) {
    return ofHash(Murmur3.hashShortestBigEndian(unscaled));
  }

  /** The bucket of UTF-8 text, of binary, or of a UUID's 16 bytes. */
  public int ofBytes(byte[] bytes, int offset, int length) {
    return ofHash(Murmur3.hash(bytes, offset, length));
  }

  @Override
  public boolean accepts(Type source) {
    return source.isOrdered() && !source.isFloatingPoint() && source != Primitive.BOOLEAN;
  }

  @Override
  public Type resultType(Type source) {
    return Primitive.INT;
  }

  @Override
  public @Nullable Object apply(Type source, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (source == Primitive.TIMESTAMP_NS || source == Primitive.TIMESTAMPTZ_NS) {
      return ofNanos((Long) value);
    }
    if (value instanceof Integer || value instanceof Long) {
      return ofLong(((Number) value).longValue());
    }
    byte[] bytes = Values.toArray(Values.toBytes(source, value));
    return ofBytes(bytes, 0, bytes.length);
  }

  @Override
  public boolean preservesOrder() {
    return false;
  }

  @Override
  public String toString() {
    return "bucket[" + count + "]";
  }

  private int ofHash(int hash) {
    return (hash & Integer.MAX_VALUE) % count;
  }
}
