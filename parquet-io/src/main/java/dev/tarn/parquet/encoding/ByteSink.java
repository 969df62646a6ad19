package dev.tarn.parquet.encoding;

import java.util.Arrays;

/** A growing byte array that encoders append to. Numbers are little-endian. */
public final class ByteSink {
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
  private static final byte[] EMPTY = new byte[0];

  private byte[] bytes = EMPTY;
  private int size;

  /** The backing array, stale after the next write. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  /** Forgets the contents and keeps the array. */
  public void clear() {
    size = 0;
  }

  /**
   * Appends {@code count} bytes of undefined content and returns where they start. Eight more bytes
   * always follow them, so that the last can be read or written as part of a long.
   */
  public int reserve(int count) {
    int at = size;
    int needed = Math.addExact(at, count + Long.BYTES);
    if (needed > bytes.length) {
      int doubled = (int) Math.min(2L * bytes.length, MAX_ARRAY_LENGTH);
      bytes = Arrays.copyOf(bytes, Math.max(needed, doubled));
    }
    size = at + count;
    return at;
  }

  public void writeByte(int value) {
    int at = reserve(1);
    bytes[at] = (byte) value;
  }

  public void writeInt(int value) {
    setInt(reserve(Integer.BYTES), value);
  }

  /** Overwrites four bytes that were {@linkplain #reserve reserved}. */
  public void setInt(int at, int value) {
    Bytes.putInt(bytes, at, value);
  }

  public void write(byte[] source, int start, int length) {
    int at = reserve(length);
    System.arraycopy(source, start, bytes, at, length);
  }

  /** Appends the low {@code width} bytes of each value: the PLAIN encoding of numbers. */
  public void writeNumbers(long[] values, int count, int width) {
    int at = reserve(Math.multiplyExact(count, width));
    byte[] target = bytes;
    for (int i = 0; i < count; i++) {
      Bytes.putLong(target, at + i * width, values[i]);
    }
  }

  void writeVarint(long value) {
    long rest = value;
    while ((rest & ~0x7fL) != 0) {
      writeByte((int) rest | 0x80);
      rest >>>= 7;
    }
    writeByte((int) rest);
  }

  void writeZigZag(long value) {
    writeVarint((value << 1) ^ (value >> 63));
  }
}
