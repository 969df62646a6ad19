package dev.tarn.parquet.encoding;

import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Reads the RLE encoding, in which runs of one value alternate with runs of packed values. */
public final class HybridDecoder {
  private final ByteCursor in;
  private final int width;
  private int runLength;
  private int runPosition;
  private boolean packed;
  private int repeatedValue;
  private int packedStart;

  /** A decoder of values that have {@code width} bits. */
  public HybridDecoder(ByteCursor in, int width) {
    if (width > Integer.SIZE) {
      throw new ParquetDecodingException("a page claims values of %d bits".formatted(width));
    }
    this.in = in;
    this.width = width;
  }

  /** Whether the first run alone shows that the first {@code count} values are {@code value}. */
  public boolean startsWithRun(int value, int count) {
    return available() >= count && !packed && repeatedValue == value;
  }

  /** Reads all of a page's levels. The array needs 7 spare bytes after them. */
  public void readLevels(byte[] out, int count) {
    for (int at = 0; at < count; ) {
      int step = Math.min(count - at, available());
      if (packed) {
        BitUnpacker.unpackBytes(in.data(), packedStart, width, out, at, step);
      } else {
        Arrays.fill(out, at, at + step, (byte) (repeatedValue & (1 << width) - 1));
      }
      runPosition += step;
      at += step;
    }
  }

  void read(int[] out, int at, int count) {
    for (int end = at + count; at < end; ) {
      int step = Math.min(end - at, available());
      if (packed) {
        BitUnpacker.unpack(in.data(), packedStart, width, runPosition, out, at, step);
      } else {
        Arrays.fill(out, at, at + step, repeatedValue);
      }
      runPosition += step;
      at += step;
    }
  }

  void skip(int count) {
    while (count > 0) {
      int step = Math.min(count, available());
      runPosition += step;
      count -= step;
    }
  }

  private int available() {
    while (runPosition == runLength) {
      startRun();
    }
    return runLength - runPosition;
  }

  private void startRun() {
    long header = in.readVarLong() & 0xFFFFFFFFL;
    long length = header >>> 1;
    packed = (header & 1) == 1;
    if (packed) {
      // Some writers leave out the padding of the last group.
      long bytes = Math.min(length * width, in.remaining());
      packedStart = in.take(bytes);
      length = bytes == length * width ? length * Byte.SIZE : bytes * Byte.SIZE / width;
    } else {
      int bytes = (width + 7) >>> 3;
      repeatedValue = (int) BitUnpacker.unpackLong(in.data(), in.take(bytes), bytes * 8, 0);
    }
    runLength = (int) Math.min(length, Integer.MAX_VALUE);
    runPosition = 0;
  }
}
