package dev.tarn.format.commit;

import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.storage.ForwardingStorage;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/**
 * Holds small files back until {@link #flush}, so that they share one round trip or one wait for
 * the disk. They cannot be read before then. Thread-safe.
 */
final class HeldWrites extends ForwardingStorage {
  private static final long serialVersionUID = 1;
  private static final long MAX_HELD_BYTES = 1 << 20;

  private final Storage storage;
  private final Map<String, byte[]> held = new ConcurrentHashMap<>();
  private final AtomicLong offeredBytes = new AtomicLong();

  HeldWrites(Storage storage) {
    this.storage = storage;
  }

  @Override
  protected <T> T forward(Access access, String path, Function<Storage, T> call) {
    return call.apply(storage);
  }

  @Override
  public void write(String path, byte[] content) {
    if (offeredBytes.addAndGet(content.length) <= MAX_HELD_BYTES) {
      held.put(path, content);
    } else {
      storage.write(path, content);
    }
  }

  /** Returns once every file is on disk. */
  void flush() {
    Parallel.map(
        List.copyOf(held.entrySet()),
        file -> {
          storage.write(file.getKey(), file.getValue());
          return file;
        });
    held.clear();
  }
}
