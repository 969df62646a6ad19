package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;

/**
 * The part of a column chunk that is being decoded. On a local disk it moves a page at a time, so
 * that bytes are still in the processor's cache when they are decompressed.
 */
final class ChunkWindow {
  private static final int LOCAL_AHEAD_BYTES = 8 << 10;
  private static final int REMOTE_AHEAD_BYTES = 4 << 20;

  private byte[] data = BufferPool.NONE;
  private long start;
  private int length;

  /** At least {@code count} bytes from {@code offset}, valid until the next call. */
  ByteCursor from(FileBytes file, long offset, int count, long chunkEnd) {
    ByteCursor held = file.held(offset, count);
    if (held != null) {
      return held;
    }
    if (offset < start || offset + count > start + length) {
      long ahead = file.isRemote() ? REMOTE_AHEAD_BYTES : LOCAL_AHEAD_BYTES;
      long wanted = Math.max(count, Math.min(count + ahead, chunkEnd - offset));
      move(file, offset, Math.toIntExact(wanted));
    }
    return new ByteCursor(data, (int) (offset - start), (int) (start + length - offset));
  }

  void release() {
    BufferPool.release(data);
    data = BufferPool.NONE;
    length = 0;
  }

  private void move(FileBytes file, long offset, int count) {
    int kept = offset < start ? 0 : (int) Math.max(0, start + length - offset);
    byte[] old = data;
    boolean reused = BufferPool.hasRoom(old, count);
    data = reused ? old : BufferPool.take(count);
    System.arraycopy(old, length - kept, data, 0, kept);
    if (!reused) {
      BufferPool.release(old);
    }
    start = offset;
    length = count;
    file.readInto(offset + kept, data, kept, count - kept);
  }
}
