package dev.tarn.format.partition;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Murmur3, x86 32-bit, with seed 0. Written out so that hashing a number needs no array. */
final class Murmur3 {
  private static final VarHandle INT_AT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private Murmur3() {}

  /** The hash of the value's eight little-endian bytes. */
  static int hash(long value) {
    return hashLowBytes(value, Long.BYTES);
  }

  /** The hash of the fewest big-endian two's complement bytes that hold the value. */
  static int hashShortestBigEndian(long value) {
    int length =
        (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / Byte.SIZE + 1;
    return hashLowBytes(Long.reverseBytes(value) >>> (Long.SIZE - length * Byte.SIZE), length);
  }

  static int hash(byte[] bytes, int offset, int length) {
    int state = 0;
    int blocksEnd = offset + (length & ~3);
    for (int i = offset; i < blocksEnd; i += Integer.BYTES) {
      state = mix(state, (int) INT_AT.get(bytes, i));
    }
    int tail = 0;
    for (int i = offset + length - 1; i >= blocksEnd; i--) {
      tail = (tail << Byte.SIZE) | (bytes[i] & 0xFF);
    }
    return finish(state ^ scramble(tail), length);
  }

  /** Hashes the {@code length} lowest bytes of {@code bits}, whose other bytes are zero. */
  private static int hashLowBytes(long bits, int length) {
    int low = (int) bits;
    int high = (int) (bits >>> Integer.SIZE);
    if (length < Integer.BYTES) {
      return finish(scramble(low), length);
    }
    int state = mix(0, low);
    return finish(length == Long.BYTES ? mix(state, high) : state ^ scramble(high), length);
  }

  private static int scramble(int block) {
    return Integer.rotateLeft(block * 0xcc9e2d51, 15) * 0x1b873593;
  }

  private static int mix(int state, int block) {
    return Integer.rotateLeft(state ^ scramble(block), 13) * 5 + 0xe6546b64;
  }

  private static int finish(int state, int length) {
    int hash = state ^ length;
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }
}
