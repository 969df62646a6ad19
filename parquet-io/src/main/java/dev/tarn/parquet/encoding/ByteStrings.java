package dev.tarn.parquet.encoding;

import java.util.Arrays;

/** A growing list of byte strings, stored back to back in one array. */
public final class ByteStrings {
  private final ByteSink data = new ByteSink();
  private int[] offsets = new int[9];
  private int count;

  public int count() {
    return count;
  }

  /** The array that holds all strings, stale after the next {@link #add}. */
  public byte[] data() {
    return data.array();
  }

  public int totalBytes() {
    return data.size();
  }

  public long memoryBytes() {
    return data.array().length + (long) offsets.length * Integer.BYTES;
  }

  public int start(int index) {
    return offsets[index];
  }

  public int length(int index) {
    return offsets[index + 1] - offsets[index];
  }

  /** A copy of one string. */
  public byte[] toBytes(int index) {
    return Arrays.copyOfRange(data(), offsets[index], offsets[index + 1]);
  }

  /** A string's first eight bytes, padded with zeros, as a big-endian number. */
  public long prefix(int index) {
    long word = Bytes.getLong(data.array(), offsets[index]);
    int length = length(index);
    return Long.reverseBytes(length >= Long.BYTES ? word : word & ((1L << (8 * length)) - 1));
  }

  /** Orders two strings by their unsigned bytes. */
  public int compare(int first, int second) {
    byte[] bytes = data.array();
    return Arrays.compareUnsigned(
        bytes, offsets[first], offsets[first + 1], bytes, offsets[second], offsets[second + 1]);
  }

  public void add(byte[] source, int start, int length) {
    if (count + 1 == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * count + 1);
    }
    data.write(source, start, length);
    offsets[++count] = data.size();
  }

  public void clear() {
    count = 0;
    data.clear();
  }

  /** Appends the PLAIN encoding of BYTE_ARRAY: each string after its length. */
  public void writeWithLengths(ByteSink out) {
    for (int i = 0; i < count; i++) {
      out.writeInt(length(i));
      out.write(data(), offsets[i], length(i));
    }
  }

  /** Appends the strings with nothing between them. */
  public void writeBare(ByteSink out) {
    out.write(data(), 0, data.size());
  }
}
