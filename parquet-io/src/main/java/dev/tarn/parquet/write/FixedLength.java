package dev.tarn.parquet.write;

import dev.tarn.parquet.vector.BytesVector;
import java.util.Arrays;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Brings values to the length of a FIXED_LEN_BYTE_ARRAY column. Only decimals can be resized. */
record FixedLength(int fieldId, int lengthBytes, boolean isDecimal) {

  static @Nullable FixedLength of(PrimitiveType type) {
    if (type.getPrimitiveTypeName() != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY) {
      return null;
    }
    boolean isDecimal = type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation;
    return new FixedLength(Shredder.fieldId(type), type.getTypeLength(), isDecimal);
  }

  /** A vector that has the given rows at the right length: {@code values} itself, if it does. */
  BytesVector conform(BytesVector values, int[] rows, int from, int to) {
    boolean allFit = true;
    int lastRow = 0;
    for (int i = from; i < to; i++) {
      allFit &= values.length(rows[i]) == lengthBytes;
      lastRow = Math.max(lastRow, rows[i]);
    }
    if (allFit) {
      return values;
    }
    BytesVector resized = new BytesVector();
    resized.ensureCapacity(lastRow + 1);
    int at = resized.reserve((to - from) * lengthBytes);
    for (int i = from; i < to; i++, at += lengthBytes) {
      int row = rows[i];
      resized.starts()[row] = at;
      resized.lengths()[row] = lengthBytes;
      extendSign(values.data(), values.start(row), values.length(row), resized.data(), at);
    }
    return resized;
  }

  private void extendSign(byte[] source, int start, int length, byte[] target, int at) {
    int excess = Math.max(0, length - lengthBytes);
    byte sign = length == 0 ? 0 : (byte) (source[start + excess] >> 7);
    boolean fits = isDecimal || length == lengthBytes;
    for (int i = 0; i < excess; i++) {
      fits &= source[start + i] == sign;
    }
    if (!fits) {
      throw new UnfitValueException(
          fieldId, "holds values of %d bytes, but one has %d".formatted(lengthBytes, length));
    }
    int kept = length - excess;
    Arrays.fill(target, at, at + lengthBytes - kept, sign);
    System.arraycopy(source, start + excess, target, at + lengthBytes - kept, kept);
  }
}
