package dev.tarn.parquet.encoding;

/** Unpacks values of a fixed bit width, lowest bit first, several from each word loaded. */
final class BitUnpacker {
  private static final int GROUP = 8;
  private static final long LOW_BITS = 0x0101010101010101L;

  private BitUnpacker() {}

  /** Unpacks {@code count} values of up to 32 bits, from value number {@code first} of a run. */
  static void unpack(byte[] in, int run, int width, int first, int[] out, int at, int count) {
    int head = Math.min(count, -first & (GROUP - 1));
    unpackSingly(in, run, width, first, out, at, head);
    int offset = run + (first + head) / GROUP * width;
    int body = (count - head) & -GROUP;
    if (width <= 8) {
      unpackEights(in, offset, width, out, at + head, body);
    } else if (width <= 16) {
      unpackFours(in, offset, width, out, at + head, body);
    } else if (width <= 28) {
      unpackTwos(in, offset, width, out, at + head, body);
    } else {
      unpackSingly(in, offset, width, 0, out, at + head, body);
    }
    int done = head + body;
    unpackSingly(in, run, width, first + done, out, at + done, count - done);
  }

  /** Unpacks values of up to 8 bits into bytes, and may write up to 7 more than {@code count}. */
  static void unpackBytes(byte[] in, int offset, int width, byte[] out, int at, int count) {
    long quads = (1L << 4 * width) - 1;
    long pairs = ((1L << 2 * width) - 1) * 0x0000000100000001L;
    long singles = ((1L << width) - 1) * (LOW_BITS & 0x00FF00FF00FF00FFL);
    for (int i = 0; i < count; i += GROUP, offset += width) {
      // Halve the group three times, moving each upper half to the next lane.
      long word = Bytes.getLong(in, offset);
      word = word & quads | (word >>> 4 * width & quads) << 32;
      word = word & pairs | (word >>> 2 * width & pairs) << 16;
      word = word & singles | (word >>> width & singles) << 8;
      Bytes.putLong(out, at + i, word);
    }
  }

  /** Unpacks one value of up to 64 bits. */
  static long unpackLong(byte[] in, int run, int width, int index) {
    long bit = (long) index * width;
    int offset = run + (int) (bit >>> 3);
    int shift = (int) bit & 7;
    long value = Bytes.getLong(in, offset) >>> shift;
    if (shift + width > Long.SIZE) {
      value |= (long) in[offset + Long.BYTES] << Long.SIZE - shift;
    }
    return width == Long.SIZE ? value : value & (1L << width) - 1;
  }

  private static void unpackSingly(
      byte[] in, int run, int width, int first, int[] out, int at, int count) {
    for (int i = 0; i < count; i++) {
      out[at + i] = (int) unpackLong(in, run, width, first + i);
    }
  }

  private static void unpackEights(byte[] in, int offset, int width, int[] out, int at, int count) {
    int mask = (1 << width) - 1;
    for (int i = at; i < at + count; i += GROUP, offset += width) {
      long word = Bytes.getLong(in, offset);
      storeFour(word, width, mask, out, i);
      storeFour(word >>> 4 * width, width, mask, out, i + 4);
    }
  }

  private static void unpackFours(byte[] in, int offset, int width, int[] out, int at, int count) {
    int mask = (1 << width) - 1;
    int half = width >>> 1;
    int shift = 4 * width & 7;
    for (int i = at; i < at + count; i += GROUP, offset += width) {
      storeFour(Bytes.getLong(in, offset), width, mask, out, i);
      storeFour(Bytes.getLong(in, offset + half) >>> shift, width, mask, out, i + 4);
    }
  }

  private static void unpackTwos(byte[] in, int offset, int width, int[] out, int at, int count) {
    int mask = (1 << width) - 1;
    long bit = (long) offset << 3;
    for (int i = at; i < at + count; i += 2, bit += 2 * width) {
      long word = Bytes.getLong(in, (int) (bit >>> 3)) >>> (bit & 7);
      out[i] = (int) word & mask;
      out[i + 1] = (int) (word >>> width) & mask;
    }
  }

  private static void storeFour(long word, int width, int mask, int[] out, int at) {
    out[at] = (int) word & mask;
    word >>>= width;
    out[at + 1] = (int) word & mask;
    word >>>= width;
    out[at + 2] = (int) word & mask;
    word >>>= width;
    out[at + 3] = (int) word & mask;
  }
}
