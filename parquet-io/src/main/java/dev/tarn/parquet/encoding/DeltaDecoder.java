package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import org.apache.parquet.io.ParquetDecodingException;

/** Reads DELTA_BINARY_PACKED: blocks of miniblocks of bit-packed differences. */
final class DeltaDecoder implements ValueDecoder {
  private static final int STEP = 256;

  private final ByteCursor in;
  private final int miniblocksPerBlock;
  private final int miniblockSize;
  private final int[] narrowDeltas = new int[STEP];
  private final long[] scratch = new long[STEP];

  /** How many values lie in miniblocks that were not yet started. */
  private long unstarted;

  private long previous;
  private long minDelta;
  private int widthsStart;
  private int nextMiniblock;
  private int width;
  private int packedStart;
  private int position;
  private int limit;

  DeltaDecoder(ByteCursor in) {
    this.in = in;
    long blockSize = in.readVarLong();
    long miniblocks = in.readVarLong();
    long count = in.readVarLong();
    if (miniblocks <= 0
        || count < 0
        || blockSize <= 0
        || blockSize > Integer.MAX_VALUE
        || miniblocks > blockSize
        || blockSize % (miniblocks * Byte.SIZE) != 0) {
      throw new ParquetDecodingException("a delta-encoded page has an impossible header");
    }
    miniblocksPerBlock = (int) miniblocks;
    miniblockSize = (int) (blockSize / miniblocks);
    nextMiniblock = miniblocksPerBlock;
    // The header's first value is read as a miniblock of one zero-width difference from nothing.
    minDelta = in.readZigZag();
    limit = (int) Math.min(count, 1);
    unstarted = count - limit;
  }

  /** A decoder of the numbers that {@code in} starts with, which is moved past them. */
  static DeltaDecoder splitOff(ByteCursor in) {
    DeltaDecoder decoder =
        new DeltaDecoder(new ByteCursor(in.data(), in.position(), in.remaining()));
    DeltaDecoder scout = new DeltaDecoder(in);
    while (scout.unstarted > 0) {
      scout.startMiniblock();
    }
    return decoder;
  }

  @Override
  public void read(Vector out, int at, int count) {
    if (out instanceof LongVector longs) {
      read(longs.values(), at, count);
    } else {
      read(((IntVector) out).values(), at, count);
    }
  }

  void read(int[] out, int at, int count) {
    for (int end = at + count; at < end; ) {
      int step = nextStep(end - at);
      if (width > Integer.SIZE) {
        read(scratch, 0, step);
        for (int i = 0; i < step; i++) {
          out[at + i] = (int) scratch[i];
        }
      } else {
        BitUnpacker.unpack(in.data(), packedStart, width, position, out, at, step);
        previous = accumulate(out, at, step, (int) previous, (int) minDelta);
        position += step;
      }
      at += step;
    }
  }

  private void read(long[] out, int at, int count) {
    for (int end = at + count; at < end; ) {
      int step = nextStep(end - at);
      if (width > Integer.SIZE) {
        for (int i = 0; i < step; i++) {
          previous +=
              minDelta + BitUnpacker.unpackLong(in.data(), packedStart, width, position + i);
          out[at + i] = previous;
        }
      } else {
        BitUnpacker.unpack(in.data(), packedStart, width, position, narrowDeltas, 0, step);
        previous = accumulate(narrowDeltas, out, at, step, previous, minDelta);
      }
      position += step;
      at += step;
    }
  }

  @Override
  public void skip(int count) {
    for (; count > 0; count -= STEP) {
      read(scratch, 0, Math.min(count, STEP));
    }
  }

  private static int accumulate(int[] values, int at, int count, int sum, int minDelta) {
    for (int i = at; i < at + count; i++) {
      sum += values[i] + minDelta;
      values[i] = sum;
    }
    return sum;
  }

  private static long accumulate(
      int[] deltas, long[] out, int at, int count, long sum, long minDelta) {
    for (int i = 0; i < count; i++) {
      sum += Integer.toUnsignedLong(deltas[i]) + minDelta;
      out[at + i] = sum;
    }
    return sum;
  }

  private int nextStep(int wanted) {
    if (position == limit) {
      startMiniblock();
    }
    return Math.min(Math.min(wanted, STEP), limit - position);
  }

  private void startMiniblock() {
    if (unstarted == 0) {
      throw new ParquetDecodingException("a delta-encoded page has too few values");
    }
    if (nextMiniblock == miniblocksPerBlock) {
      minDelta = in.readZigZag();
      widthsStart = in.take(miniblocksPerBlock);
      nextMiniblock = 0;
    }
    width = in.data()[widthsStart + nextMiniblock++] & 0xFF;
    if (width > Long.SIZE) {
      throw new ParquetDecodingException("a page claims differences of %d bits".formatted(width));
    }
    position = 0;
    limit = (int) Math.min(unstarted, miniblockSize);
    unstarted -= limit;
    // Some writers leave out the padding of the last miniblock.
    long padded = (long) miniblockSize * width / Byte.SIZE;
    long needed = ((long) limit * width + 7) / Byte.SIZE;
    packedStart = in.take(Math.max(needed, Math.min(padded, in.remaining())));
  }
}
