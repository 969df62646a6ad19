package dev.tarn.format.schema;

import java.math.BigInteger;

/** A fixed-point number of at most 38 digits. */
public record DecimalType(int precision, int scale) implements Type {
  public static final int MAX_PRECISION = 38;

  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION) {
      throw SchemaErrors.invalid("A decimal has 1 to 38 digits, not %d.".formatted(precision));
    }
  }

  /** The fewest bytes that hold every unscaled value in two's complement. */
  public int lengthBytes() {
    return BigInteger.TEN.pow(precision).subtract(BigInteger.ONE).bitLength() / Byte.SIZE + 1;
  }

  @Override
  public Kind kind() {
    return Kind.DECIMAL;
  }

  @Override
  public String toString() {
    return "decimal(" + precision + ", " + scale + ")";
  }
}
