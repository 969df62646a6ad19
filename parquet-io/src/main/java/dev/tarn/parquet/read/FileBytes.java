package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.read.ReadCounters.Counter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** A file's bytes, of which the tail and whatever was fetched ahead are held in memory. */
final class FileBytes implements AutoCloseable {
  private static final int LOCAL_TAIL_BYTES = 32 << 10;
  private static final int REMOTE_TAIL_BYTES = 512 << 10;

  /** A file of up to this many tails is read whole. */
  private static final int TAILS_PER_SMALL_FILE = 4;

  /** Reading this much takes about as long as starting another request. */
  private static final int MAX_GAP_BYTES = 1 << 20;

  private static final int MAX_MERGED_BYTES = 8 << 20;
  private static final long MAX_FETCHED_BYTES = 256 << 20;

  private static final ExecutorService FETCHERS =
      Executors.newFixedThreadPool(32, FileBytes::newFetcher);

  private final FileSource source;
  private final ReadCounters counters;
  private final Region tail;
  private final List<Region> fetched = new ArrayList<>();

  /** Bytes {@code start} up to {@code end} of the file. */
  record Range(long start, long end) {}

  private record Region(long start, int length, byte[] data, CompletableFuture<?> arrival) {
    boolean holds(long offset, long count) {
      return offset >= start && offset + count <= start + length;
    }

    ByteCursor from(long offset) {
      try {
        arrival.join();
      } catch (CompletionException e) {
        throw e.getCause() instanceof RuntimeException cause ? cause : e;
      }
      return new ByteCursor(data, (int) (offset - start), (int) (start + length - offset));
    }
  }

  FileBytes(FileSource source, ReadCounters counters) {
    this.source = source;
    this.counters = counters;
    int tailBytes = source.isRemote() ? REMOTE_TAIL_BYTES : LOCAL_TAIL_BYTES;
    int count = length() <= TAILS_PER_SMALL_FILE * tailBytes ? (int) length() : tailBytes;
    byte[] data = BufferPool.take(count);
    readInto(length() - count, data, 0, count);
    tail = new Region(length() - count, count, data, CompletableFuture.completedFuture(null));
  }

  long length() {
    return source.lengthBytes();
  }

  boolean isRemote() {
    return source.isRemote();
  }

  /** At least {@code count} bytes from {@code offset}, if they are in memory or on their way. */
  @Nullable ByteCursor held(long offset, long count) {
    if (offset < 0 || count < 0 || count > length() - offset || count > Integer.MAX_VALUE - 1024) {
      throw new ParquetDecodingException(
          "%d bytes at offset %d do not fit a file of %d".formatted(count, offset, length()));
    }
    for (Region region : fetched) {
      if (region.holds(offset, count)) {
        return region.from(offset);
      }
    }
    return tail.holds(offset, count) ? tail.from(offset) : null;
  }

  /** Exactly {@code count} bytes from {@code offset}, for use before the next fetch. */
  ByteCursor read(long offset, long count) {
    ByteCursor held = held(offset, count);
    if (held != null) {
      return held.split(count);
    }
    byte[] data = new byte[(int) count + Bytes.PADDING];
    readInto(offset, data, 0, (int) count);
    return new ByteCursor(data, 0, (int) count);
  }

  void readInto(long offset, byte[] target, int at, int count) {
    counters.add(Counter.BYTES_READ, count);
    readUncounted(offset, ByteBuffer.wrap(target, at, count));
  }

  /** Starts reading these ranges, near ones together, in place of those fetched before. */
  void fetch(List<Range> ranges) {
    releaseFetched();
    long budget = MAX_FETCHED_BYTES;
    for (Range range : merged(ranges)) {
      long count = range.end - range.start;
      if (count > 0 && count <= budget && held(range.start, count) == null) {
        budget -= count;
        counters.add(Counter.BYTES_READ, count);
        byte[] data = BufferPool.take((int) count);
        Runnable read = () -> readUncounted(range.start, ByteBuffer.wrap(data, 0, (int) count));
        fetched.add(
            new Region(range.start, (int) count, data, CompletableFuture.runAsync(read, FETCHERS)));
      }
    }
  }

  @Override
  public void close() {
    releaseFetched();
    BufferPool.release(tail.data);
  }

  private void releaseFetched() {
    for (Region region : fetched) {
      // A read that is under way still writes to its array, so that one is left to the collector.
      if (!region.arrival.cancel(false)) {
        BufferPool.release(region.data);
      }
    }
    fetched.clear();
  }

  private void readUncounted(long offset, ByteBuffer target) {
    try {
      source.readFully(offset, target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Range> merged(List<Range> ranges) {
    List<Range> merged = new ArrayList<>();
    for (Range next : ranges.stream().sorted(Comparator.comparingLong(Range::start)).toList()) {
      Range last = merged.isEmpty() ? null : merged.get(merged.size() - 1);
      if (last != null
          && (next.start < last.end
              || (next.start - last.end <= MAX_GAP_BYTES
                  && next.end - last.start <= MAX_MERGED_BYTES))) {
        merged.set(merged.size() - 1, new Range(last.start, Math.max(last.end, next.end)));
      } else {
        merged.add(next);
      }
    }
    return merged;
  }

  private static Thread newFetcher(Runnable work) {
    Thread thread = new Thread(work, "tarn-fetch");
    thread.setDaemon(true);
    return thread;
  }
}
