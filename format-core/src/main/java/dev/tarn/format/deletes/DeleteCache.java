package dev.tarn.format.deletes;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tarn.format.manifest.ContentFile;
import java.util.function.Supplier;

/**
 * What this JVM has decoded from delete files, which never change. It takes at most an eighth of
 * the heap.
 */
final class DeleteCache {
  private static final int WEIGHT_UNIT_BYTES = 256;

  private static final Cache<Object, Decoded> CACHE =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8 / WEIGHT_UNIT_BYTES)
          .<Object, Decoded>weigher(
              (key, value) -> Math.toIntExact(2 + value.heapBytes() / WEIGHT_UNIT_BYTES))
          .executor(Runnable::run)
          .build();

  /** A lock for each key being loaded; a slow load inside the cache would block other keys. */
  private static final LoadingCache<Object, Object> LOCKS =
      Caffeine.newBuilder().weakValues().build(key -> new Object());

  /** Something worth keeping. */
  interface Decoded {
    long heapBytes();
  }

  /** Names a file. The sizes tell apart files that reuse the name of a dropped table's. */
  record FileId(ContentFile.Key key, long sizeBytes, long recordCount) {
    static FileId of(ContentFile file) {
      return new FileId(file.key(), file.sizeBytes(), file.recordCount());
    }
  }

  private DeleteCache() {}

  /** Returns the key's value, which only one of the threads that ask at once will load. */
  static <T extends Decoded> T get(Object key, Class<T> type, Supplier<T> loader) {
    Decoded value = CACHE.getIfPresent(key);
    if (value == null) {
      synchronized (LOCKS.get(key)) {
        value = CACHE.getIfPresent(key);
        if (value == null) {
          value = loader.get();
          CACHE.put(key, value);
        }
      }
    }
    return type.cast(value);
  }

  static void put(Object key, Decoded value) {
    CACHE.put(key, value);
  }
}
