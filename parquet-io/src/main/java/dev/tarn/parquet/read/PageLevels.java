package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.HybridDecoder;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.ParquetDecodingException;

/** The repetition levels or the definition levels of the page being read, a byte each. */
final class PageLevels {
  private final int maxLevel;
  private final int width;
  private byte[] levels = BufferPool.NONE;

  /** Set, in place of filling {@link #levels}, if every level is the highest. */
  private boolean allMax = true;

  PageLevels(int maxLevel) {
    this.maxLevel = maxLevel;
    this.width = Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel);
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
    if (allMax) {
      return to - from;
    }
    int count = 0;
    for (int i = from; i < to; i++) {
      count += (maxLevel - 1 - levels[i]) >>> 31;
    }
    return count;
  }

  /** The index of the next level 0 from {@code from}, or {@code to} if there is none before it. */
  int nextZero(int from, int to) {
    if (allMax) {
      return to;
    }
    int index = from;
    while (index < to && levels[index] != 0) {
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
