package dev.tarn.format.maintenance.compact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.partition.SortField;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One sort key of rows, as bytes whose unsigned order is the key's, and none a prefix of another.
 */
final class KeyPart {
  private static final byte NULL_FIRST = 0;
  private static final byte PRESENT = 1;
  private static final byte NULL_LAST = 2;
  private static final int DECIMAL_BYTES = 16;

  private final SortField key;
  private final Type type;
  private final int[] positions;

  /** The key of batches in {@code schema}. */
  KeyPart(SortField key, Schema schema) {
    this.key = key;
    List<Field> path = schema.path(key.sourceId());
    positions = new int[path.size()];
    Type parent = schema.asStruct();
    for (int depth = 0; depth < positions.length; depth++) {
      positions[depth] = parent.fields().indexOf(path.get(depth));
      parent = path.get(depth).type();
    }
    type = parent;
  }

  /** The row's value after the key's transform. */
  @Nullable Object value(Batch batch, int row) {
    if (positions.length == 0) {
      // Only a void partition field has a source that is gone.
      return null;
    }
    Vector vector = batch.column(positions[0]);
    for (int depth = 1; depth < positions.length; depth++) {
      if (vector.isNull(row)) {
        return null;
      }
      vector = ((StructVector) vector).field(positions[depth]);
    }
    return key.transform().apply(type, Vectors.get(type, vector, row));
  }

  byte[] bytes(Batch batch, int row) {
    Object value = value(batch, row);
    if (value == null) {
      return new byte[] {key.nullsFirst() ? NULL_FIRST : NULL_LAST};
    }
    byte[] bytes = ascending(value);
    for (int i = 1; !key.ascending() && i < bytes.length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
    return bytes;
  }

  private static byte[] ascending(Object value) {
    if (value instanceof Long number) {
      return start(Long.BYTES).putLong(number ^ Long.MIN_VALUE).array();
    } else if (value instanceof Integer number) {
      return start(Integer.BYTES).putInt(number ^ Integer.MIN_VALUE).array();
    } else if (value instanceof String text) {
      return terminated(text.getBytes(UTF_8));
    } else if (value instanceof BigDecimal decimal) {
      return decimal(decimal);
    } else if (value instanceof Number floating) {
      long bits = Double.doubleToLongBits(floating.doubleValue());
      return start(Long.BYTES).putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE).array();
    } else if (value instanceof Boolean flag) {
      return new byte[] {PRESENT, (byte) (flag ? 1 : 0)};
    } else if (value instanceof UUID id) {
      return start(2 * Long.BYTES)
          .putLong(id.getMostSignificantBits())
          .putLong(id.getLeastSignificantBits())
          .array();
    }
    return terminated(Values.toArray((ByteBuffer) value));
  }

  private static byte[] decimal(BigDecimal value) {
    byte[] unscaled = value.unscaledValue().toByteArray();
    byte[] bytes = start(DECIMAL_BYTES).array();
    Arrays.fill(bytes, 1, bytes.length, (byte) (value.signum() < 0 ? -1 : 0));
    System.arraycopy(unscaled, 0, bytes, bytes.length - unscaled.length, unscaled.length);
    bytes[1] ^= Byte.MIN_VALUE;
    return bytes;
  }

  /** Ends with two zeros; a zero inside is followed by a one. */
  private static byte[] terminated(byte[] content) {
    int zeros = 0;
    for (byte each : content) {
      zeros += each == 0 ? 1 : 0;
    }
    ByteBuffer bytes = start(content.length + zeros + 2);
    for (byte each : content) {
      bytes.put(each);
      if (each == 0) {
        bytes.put((byte) 1);
      }
    }
    return bytes.array();
  }

  private static ByteBuffer start(int length) {
    return ByteBuffer.allocate(1 + length).put(PRESENT);
  }
}
