package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.encoding.HybridDecoder;
import dev.tarn.parquet.encoding.RleEncoder;
import dev.tarn.parquet.filter.RowLists;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.ParquetDecodingException;

/** The repetition levels or the definition levels of the page being read, a byte each. */
final class PageLevels {
  private static final long TOP_BITS = RowLists.ALL << 7;

  private final int maxLevel;
  private final int width;
  private byte[] levels = BufferPool.NONE;

  /** Set, in place of filling {@link #levels}, if every level is the highest. */
  private boolean allMax = true;

  PageLevels(int maxLevel) {
    this.maxLevel = maxLevel;
    this.width = RleEncoder.widthOf(maxLevel);
  }

  /** Reads the levels that a version 1 page starts with. */
  void readPrefixed(ByteCursor page, Encoding encoding, int count) {
    if (maxLevel == 0) {
      return;
    }
    if (encoding == Encoding.RLE) {
      read(page.split(page.readInt()), count);
    } else if (encoding == Encoding.BIT_PACKED) {
      readHighBitFirst(page.split(((long) count * width + 7) >>> 3), count);
    } else {
      throw new ParquetDecodingException("a page's levels are encoded as " + encoding);
    }
  }

  void read(ByteCursor in, int count) {
    if (maxLevel == 0) {
      return;
    }
    HybridDecoder decoder = new HybridDecoder(in, width);
    allMax = count == 0 || decoder.startsWithRun(maxLevel, count);
    if (!allMax) {
      levels = BufferPool.resize(levels, count);
      decoder.readLevels(levels, count);
    }
  }

  /** How many levels from {@code from} up to {@code to} are the highest. */
  int countMax(int from, int to) {
    return allMax ? to - from : countAtLeast(from, to, maxLevel);
  }

  /** Whether a repetition level starts a row. */
  boolean startsRow(int index) {
    return !allMax && levels[index] == 0;
  }

  /** How many rows start from {@code from} up to {@code to}. */
  int countRows(int from, int to) {
    return allMax ? 0 : to - from - countAtLeast(from, to, 1);
  }

  /** Where the row after the next {@code rows} starts, or {@code to} if none does before that. */
  int afterRows(int from, int to, long rows) {
    if (allMax) {
      return to;
    }
    int index = from;
    long left = rows;
    for (; left >= Long.BYTES && index + Long.BYTES <= to; index += Long.BYTES) {
      left -= Long.BYTES - countAtLeast(Bytes.getLong(levels, index), 1);
    }
    while (index < to && (levels[index] != 0 || left-- > 0)) {
      index++;
    }
    return index;
  }

  void copy(int from, byte[] target, int at, int count) {
    if (allMax) {
      Arrays.fill(target, at, at + count, (byte) maxLevel);
    } else {
      System.arraycopy(levels, from, target, at, count);
    }
  }

  void release() {
    BufferPool.release(levels);
    levels = BufferPool.NONE;
  }

  private int countAtLeast(int from, int to, int least) {
    int count = 0;
    int index = from;
    for (; index + Long.BYTES <= to; index += Long.BYTES) {
      count += countAtLeast(Bytes.getLong(levels, index), least);
    }
    for (; index < to; index++) {
      count += levels[index] >= least ? 1 : 0;
    }
    return count;
  }

  private static int countAtLeast(long eight, int least) {
    return Long.bitCount(flagAtLeast(eight, least));
  }

  /**
   * Turns each of eight levels into 1 if it is high enough, and else 0. Those that are keep a spare
   * top bit through a subtraction.
   */
  static long flagAtLeast(long eight, int least) {
    return ((eight | TOP_BITS) - least * RowLists.ALL & TOP_BITS) >>> 7;
  }

  private void readHighBitFirst(ByteCursor in, int count) {
    allMax = false;
    levels = BufferPool.resize(levels, count);
    for (int i = 0; i < count; i++) {
      long bit = (long) i * width;
      int at = in.position() + (int) (bit >>> 3);
      int pair = (in.data()[at] & 0xFF) << 8 | in.data()[at + 1] & 0xFF;
      levels[i] = (byte) (pair >>> Short.SIZE - width - (bit & 7) & (1 << width) - 1);
    }
  }
}
