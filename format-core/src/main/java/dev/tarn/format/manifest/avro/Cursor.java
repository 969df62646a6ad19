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

  /**
   * Steps over up to {@code limit} pairs of an int key and a number or bytes, for as long as the
   * key is among the bits of {@code keys}. Most of a manifest is statistics that nobody asked for.
   *
   * @return how many pairs were stepped over
   */
  int skipPairs(int limit, long keys, boolean holdBytes) {
    byte[] bytes = data;
    int at = position;
    int pairs = 0;
    // A key from 0 to 63 is one byte that holds twice its value, and so is such a length.
    while (pairs < limit && (bytes[at] & 0x81) == 0 && (keys >>> (bytes[at] >> 1) & 1) != 0) {
      if (!holdBytes) {
        do {
          at++;
        } while (bytes[at] < 0);
        at++;
      } else if ((bytes[at + 1] & 0x81) == 0) {
        at += 2 + (bytes[at + 1] >> 1);
      } else {
        break;
      }
      pairs++;
    }
    position = at;
    return pairs;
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
