package dev.tarn.parquet.encoding;

import org.apache.parquet.io.ParquetDecodingException;

/** The unread part of a page. Arrays are reused, so what lies past its end must never count. */
public final class ByteCursor {
  private final byte[] data;
  private final int end;
  private int position;

  /** A cursor over part of an array, which has {@link Bytes#PADDING} more bytes after it. */
  public ByteCursor(byte[] data, int start, int length) {
    this.data = data;
    this.position = start;
    this.end = start + length;
  }

  public byte[] data() {
    return data;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over {@code length} bytes, and returns where they start. */
  public int take(long length) {
    if (length < 0 || length > remaining()) {
      throw new ParquetDecodingException(
          "a page needs %d more bytes but has %d".formatted(length, remaining()));
    }
    int start = position;
    position += (int) length;
    return start;
  }

  /** Passes over {@code length} bytes, and returns a cursor over them. */
  public ByteCursor split(long length) {
    return new ByteCursor(data, take(length), (int) length);
  }

  /** Reads a little-endian int. */
  public int readInt() {
    return Bytes.getInt(data, take(Integer.BYTES));
  }

  int readByte() {
    return data[take(1)] & 0xFF;
  }

  long readVarLong() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new ParquetDecodingException("a variable-length number does not end");
  }

  long readZigZag() {
    long value = readVarLong();
    return value >>> 1 ^ -(value & 1);
  }
}
