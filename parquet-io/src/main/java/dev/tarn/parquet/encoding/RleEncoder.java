package dev.tarn.parquet.encoding;

import java.util.Arrays;

/** Writes the hybrid of runs and bit-packed groups that holds levels and dictionary ids. */
public final class RleEncoder {
  /** Shorter runs stay bit-packed: each switch costs the reader more than it saves. */
  private static final int MIN_RUN = 24;

  private RleEncoder() {}

  /** The bits needed for values from 0 to {@code max}. */
  public static int widthOf(int max) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(max);
  }

  /** Appends the first {@code count} values, each of at most {@code width} bits. */
  public static void encode(int[] values, int count, int width, ByteSink out) {
    int packedFrom = 0;
    int next = 0;
    while (next + MIN_RUN <= count) {
      int end = values[next] == values[next + MIN_RUN - 1] ? endOfRun(values, next, count) : next;
      if (end - next >= MIN_RUN) {
        writePacked(values, packedFrom, next, width, out);
        writeRun(values[next], end - next, width, out);
        packedFrom = end;
        next = end;
      } else {
        // Only the last group may be padded, so a run can start only at a group's edge.
        next += 8;
      }
    }
    writePacked(values, packedFrom, count, width, out);
  }

  /** Appends {@code count} copies of one value. */
  public static void writeRun(int value, int count, int width, ByteSink out) {
    out.writeVarint((long) count << 1);
    for (int bit = 0; bit < width; bit += 8) {
      out.writeByte(value >>> bit);
    }
  }

  /** Appends values bit-packed with no header, padded with zeros to a multiple of eight. */
  public static void pack(int[] values, int from, int to, int width, ByteSink out) {
    int whole = (to - from) & ~7;
    BitPacker.pack(values, from, whole, width, out);
    if (from + whole < to) {
      int[] last = Arrays.copyOf(Arrays.copyOfRange(values, from + whole, to), 8);
      BitPacker.pack(last, 0, 8, width, out);
    }
  }

  private static void writePacked(int[] values, int from, int to, int width, ByteSink out) {
    if (from < to) {
      out.writeVarint(((long) ((to - from + 7) / 8) << 1) | 1);
      pack(values, from, to, width, out);
    }
  }

  private static int endOfRun(int[] values, int start, int count) {
    int same = Arrays.mismatch(values, start, count - 1, values, start + 1, count);
    return same < 0 ? count : start + same + 1;
  }
}
