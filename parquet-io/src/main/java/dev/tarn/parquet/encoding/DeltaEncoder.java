package dev.tarn.parquet.encoding;

import java.util.Arrays;

/** Writes DELTA_BINARY_PACKED. It holds only scratch space, so one serves many columns in turn. */
public final class DeltaEncoder {
  private static final int BLOCK = 256;
  private static final int MINIBLOCKS = 4;
  private static final int MINIBLOCK = BLOCK / MINIBLOCKS;

  private final long[] deltas = new long[BLOCK];
  private final int[] narrow = new int[MINIBLOCK];

  /** Appends the first {@code count} values of a column of {@code typeBits} (32 or 64) bits. */
  public void encode(long[] values, int count, int typeBits, ByteSink out) {
    out.writeVarint(BLOCK);
    out.writeVarint(MINIBLOCKS);
    out.writeVarint(count);
    out.writeZigZag(count == 0 ? 0 : values[0]);
    for (int from = 1; from < count; from += BLOCK) {
      writeBlock(values, from, Math.min(BLOCK, count - from), typeBits, out);
    }
  }

  /** About how many bits each of the first {@code count} values would take. */
  public int estimateBits(long[] values, int count, int typeBits) {
    int total = 0;
    int blocks = 0;
    for (int from = 1; from < count; from += BLOCK) {
      int size = Math.min(BLOCK, count - from);
      long min = computeDeltas(values, from, size, typeBits);
      total += widthAbove(min, 0, size);
      blocks++;
    }
    return total / Math.max(1, blocks);
  }

  private void writeBlock(long[] values, int from, int size, int typeBits, ByteSink out) {
    long min = computeDeltas(values, from, size, typeBits);
    Arrays.fill(deltas, size, BLOCK, min);
    out.writeZigZag(min);
    int widthsAt = out.reserve(MINIBLOCKS);
    out.setInt(widthsAt, 0);
    for (int start = 0; start < size; start += MINIBLOCK) {
      int width = widthAbove(min, start, start + MINIBLOCK);
      out.array()[widthsAt + start / MINIBLOCK] = (byte) width;
      writeMiniblock(start, min, width, out);
    }
  }

  private void writeMiniblock(int start, long min, int width, ByteSink out) {
    if (width > Integer.SIZE) {
      for (int i = start; i < start + MINIBLOCK; i++) {
        deltas[i] -= min;
      }
      BitPacker.packWide(deltas, start, MINIBLOCK, width, out);
    } else if (width > 0) {
      for (int i = 0; i < MINIBLOCK; i++) {
        narrow[i] = (int) (deltas[start + i] - min);
      }
      BitPacker.pack(narrow, 0, MINIBLOCK, width, out);
    }
  }

  /** Fills {@link #deltas}, wrapping around at the type's width, and returns the least. */
  private long computeDeltas(long[] values, int from, int size, int typeBits) {
    int unusedBits = Long.SIZE - typeBits;
    long min = Long.MAX_VALUE;
    for (int i = 0; i < size; i++) {
      long delta = ((values[from + i] - values[from + i - 1]) << unusedBits) >> unusedBits;
      deltas[i] = delta;
      min = Math.min(min, delta);
    }
    return min;
  }

  private int widthAbove(long min, int from, int to) {
    long usedBits = 0;
    for (int i = from; i < to; i++) {
      usedBits |= deltas[i] - min;
    }
    return Long.SIZE - Long.numberOfLeadingZeros(usedBits);
  }
}
