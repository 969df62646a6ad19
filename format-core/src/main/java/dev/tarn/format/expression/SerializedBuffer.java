package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import java.io.Serial;
import java.io.Serializable;
import java.nio.ByteBuffer;

/** Stands in for a {@link ByteBuffer}, which Java cannot serialize, and is read back as one. */
final class SerializedBuffer implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  private final byte[] bytes;

  private SerializedBuffer(byte[] bytes) {
    this.bytes = bytes;
  }

  static SerializedBuffer of(ByteBuffer buffer) {
    return new SerializedBuffer(Values.toArray(buffer));
  }

  @Serial
  private Object readResolve() {
    return ByteBuffer.wrap(bytes);
  }
}
