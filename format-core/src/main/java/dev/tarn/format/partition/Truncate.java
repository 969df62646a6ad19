package dev.tarn.format.partition;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Rounds a number down to a multiple of {@code width}, or keeps the first {@code width} code points
 * or bytes.
 *
 * <p>Within {@code width} of the smallest int or long, the multiple does not exist and the result
 * wraps around to a large positive number. Other writers store those same values, so pruning has to
 * allow for them.
 */
public record Truncate(int width) implements Transform {
  public Truncate {
    if (width <= 0) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "The width to truncate to must be positive, not %d.".formatted(width));
    }
  }

  public int ofInt(int value) {
    return value - Math.floorMod(value, width);
  }

  /** Truncates a long, or a decimal's unscaled value. */
  public long ofLong(long value) {
    return value - Math.floorMod(value, (long) width);
  }

  public BigDecimal ofDecimal(BigDecimal value) {
    BigInteger unscaled = value.unscaledValue();
    return new BigDecimal(
        unscaled.subtract(unscaled.mod(BigInteger.valueOf(width))), value.scale());
  }

  public String ofString(String value) {
    int end = 0;
    for (int kept = 0; kept < width && end < value.length(); kept++) {
      end += Character.charCount(value.codePointAt(end));
    }
    return value.substring(0, end);
  }

  /** How many bytes of this UTF-8 text are kept. */
  public int utf8Length(byte[] bytes, int offset, int length) {
    int codePoints = 0;
    for (int i = 0; i < length; i++) {
      boolean startsCodePoint = (bytes[offset + i] & 0xC0) != 0x80;
      if (startsCodePoint && ++codePoints > width) {
        return i;
      }
    }
    return length;
  }

  @Override
  public boolean accepts(Type source) {
    return switch (source.kind()) {
      case INT, LONG, DECIMAL, STRING, BINARY -> true;
      default -> false;
    };
  }

  @Override
  public @Nullable Object apply(Type source, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (source.kind()) {
      case INT -> (Object) ofInt((Integer) value);
      case LONG -> ofLong((Long) value);
      case DECIMAL -> ofDecimal((BigDecimal) value);
      case STRING -> ofString((String) value);
      default -> ofBinary((ByteBuffer) value);
    };
  }

  @Override
  public boolean preservesOrder() {
    return true;
  }

  @Override
  public String toString() {
    return "truncate[" + width + "]";
  }

  private ByteBuffer ofBinary(ByteBuffer value) {
    return value.slice(value.position(), Math.min(width, value.remaining()));
  }
}
