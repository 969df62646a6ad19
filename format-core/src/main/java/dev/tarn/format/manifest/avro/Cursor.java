package dev.tarn.format.manifest.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Reads Avro's binary encoding from a part of an array. */
public final class Cursor {
  final byte[] data;
  private final int limit;
  int position;

  Cursor(byte[] data, int position, int limit) {
    this.data = data;
    this.position = position;
    this.limit = limit;
  }

  int remaining() {
    return limit - position;
  }

  /** Reads an int or a long. */
  public long readLong() {
    int at = position;
    long bits = data[at++];
    if (bits < 0) {
      bits &= 0x7F;
      int shift = 7;
      byte next;
      do {
        next = data[at++];
        bits |= (long) (next & 0x7F) << shift;
        shift += 7;
      } while (next < 0);
    }
    position = at;
    return bits >>> 1 ^ -(bits & 1);
  }

  void skipLong() {
    int at = position;
    while (data[at] < 0) {
      at++;
    }
    position = at + 1;
  }

  /** Reads the length of the bytes that follow. */
  int readLength() {
    return fitting(readLong());
  }

  /** Reads how many items the next block of an array or map has; zero ends it. */
  public int readItemCount() {
    long count = readLong();
    if (count < 0) {
      skipLong();
      count = -count;
    }
    return fitting(count);
  }

  /** Reads a string's or a bytes value's content. */
  public byte[] readBytes() {
    return readFixed(readLength());
  }

  public byte[] readFixed(int length) {
    skip(length);
    return Arrays.copyOfRange(data, position - length, position);
  }

  public String readString() {
    int length = readLength();
    position += length;
    return new String(data, position - length, length, UTF_8);
  }

  public boolean readBoolean() {
    return data[position++] != 0;
  }

  void skip(int length) {
    position += fitting(length);
  }

  private int fitting(long size) {
    if (size < 0 || size > remaining()) {
      throw new IllegalArgumentException("a length of " + size + " does not fit in the file");
    }
    return (int) size;
  }
}
