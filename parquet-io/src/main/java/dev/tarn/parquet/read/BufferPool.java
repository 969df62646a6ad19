package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.Bytes;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Byte arrays shared by all readers, since clearing a new one costs about as much as filling it.
 */
final class BufferPool {
  static final byte[] NONE = new byte[0];

  private static final int SMALLEST_BYTES = 1 << 10;
  private static final int LARGEST_BYTES = 1 << 24;
  private static final long MAX_IDLE_BYTES =
      Math.min(128 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** Leaves room for an array's header, so that a large one fills whole heap regions. */
  private static final int HEADER_BYTES = 64;

  private static final List<Deque<byte[]>> IDLE_BY_POWER =
      Stream.<Deque<byte[]>>generate(ConcurrentLinkedDeque::new).limit(Integer.SIZE).toList();
  private static final AtomicLong IDLE_BYTES = new AtomicLong();

  private BufferPool() {}

  /** An array, holding anything, with room for {@code length} bytes and padding. */
  static byte[] take(int length) {
    int needed = Math.addExact(length, Bytes.PADDING + HEADER_BYTES);
    if (needed > LARGEST_BYTES) {
      return new byte[needed];
    }
    int power = powerOf(Math.max(needed, SMALLEST_BYTES));
    byte[] idle = IDLE_BY_POWER.get(power).pollFirst();
    if (idle == null) {
      return new byte[(1 << power) - HEADER_BYTES];
    }
    IDLE_BYTES.addAndGet(-idle.length);
    return idle;
  }

  /** Returns {@code buffer} if it has room, and otherwise swaps it for one that has. */
  static byte[] resize(byte[] buffer, int length) {
    if (hasRoom(buffer, length)) {
      return buffer;
    }
    byte[] larger = take(length);
    release(buffer);
    return larger;
  }

  static boolean hasRoom(byte[] buffer, int length) {
    return buffer.length - Bytes.PADDING >= length;
  }

  /** Gives an array back. Nothing may use it afterwards. */
  static void release(byte[] buffer) {
    if (buffer.length > 0
        && buffer.length <= LARGEST_BYTES
        && IDLE_BYTES.get() + buffer.length <= MAX_IDLE_BYTES) {
      IDLE_BYTES.addAndGet(buffer.length);
      IDLE_BY_POWER.get(powerOf(buffer.length)).addFirst(buffer);
    }
  }

  private static int powerOf(int length) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(length - 1);
  }
}
