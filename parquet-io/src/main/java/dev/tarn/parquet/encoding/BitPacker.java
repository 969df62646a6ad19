package dev.tarn.parquet.encoding;

/**
 * Packs values from the least significant bit up. Counts are multiples of eight, and values must
 * fit their width. Each step stores a whole long, of which the next overwrites the unused part.
 */
final class BitPacker {
  private BitPacker() {}

  /** Packs unsigned values of 0 to 32 bits. */
  static void pack(int[] values, int from, int count, int width, ByteSink out) {
    int at = out.reserve(count / 8 * width);
    if (width <= 8) {
      packEights(values, from, from + count, width, out.array(), at);
    } else if (width <= 14) {
      packFours(values, from, from + count, width, out.array(), at);
    } else if (width <= 28) {
      packPairs(values, from, from + count, width, out.array(), at);
    } else {
      packSingles(values, from, from + count, width, out.array(), at);
    }
  }

  /** Packs unsigned values of 33 to 64 bits. */
  static void packWide(long[] values, int from, int count, int width, ByteSink out) {
    int at = out.reserve(count / 8 * width);
    byte[] target = out.array();
    long pending = 0;
    int bits = 0;
    for (int i = from; i < from + count; i++) {
      pending |= values[i] << bits;
      bits += width;
      if (bits >= Long.SIZE) {
        Bytes.putLong(target, at, pending);
        at += Long.BYTES;
        bits -= Long.SIZE;
        pending = bits == 0 ? 0 : values[i] >>> (width - bits);
      }
    }
    Bytes.putLong(target, at, pending);
  }

  private static void packEights(int[] values, int from, int to, int width, byte[] out, int start) {
    int at = start;
    for (int i = from; i < to; i += 8) {
      Bytes.putLong(out, at, four(values, i, width) | (four(values, i + 4, width) << (4 * width)));
      at += width;
    }
  }

  private static void packFours(int[] values, int from, int to, int width, byte[] out, int start) {
    int at = start;
    int halfBytes = width / 2;
    int halfBits = 4 * (width & 1);
    for (int i = from; i < to; i += 8) {
      long first = four(values, i, width);
      Bytes.putLong(out, at, first);
      Bytes.putLong(
          out,
          at + halfBytes,
          (first >>> (8 * halfBytes)) | (four(values, i + 4, width) << halfBits));
      at += width;
    }
  }

  private static void packPairs(int[] values, int from, int to, int width, byte[] out, int start) {
    int at = start;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i += 2) {
      pending |= (values[i] | ((long) values[i + 1] << width)) << bits;
      bits += 2 * width;
      Bytes.putLong(out, at, pending);
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  private static void packSingles(
      int[] values, int from, int to, int width, byte[] out, int start) {
    int at = start;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= Integer.toUnsignedLong(values[i]) << bits;
      bits += width;
      Bytes.putLong(out, at, pending);
      at += bits >>> 3;
      pending >>>= bits & ~7;
      bits &= 7;
    }
  }

  private static long four(int[] values, int at, int width) {
    long low = values[at] | (values[at + 1] << width);
    long high = values[at + 2] | (values[at + 3] << width);
    return low | (high << (2 * width));
  }
}
