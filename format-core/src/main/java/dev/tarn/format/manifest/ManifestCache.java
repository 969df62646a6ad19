package dev.tarn.format.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.schema.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's one cache of manifests and manifest lists. These files never change, so nothing here
 * can go stale. Each part of a manifest comes and goes by itself, within one memory budget.
 */
public final class ManifestCache {
  /** The system property that sets the budget in bytes. It defaults to an eighth of the heap. */
  public static final String BUDGET_PROPERTY = "tarn.manifest-cache.max-bytes";

  private static final int DEFAULT_HEAP_SHARE = 8;
  private static final int KEY_BYTES = 200;
  private static final int LIST_ROW_BYTES = 400;

  private enum Part {
    BYTES,
    LIST
  }

  /** The part is a {@link Part}, the partition type of entries, or the id of a column. */
  private record Key(String path, Object part) {}

  private record Weighed(Object value, long bytes) {}

  private static final Cache<Key, Weighed> CACHE =
      Caffeine.newBuilder()
          .maximumWeight(
              Long.getLong(BUDGET_PROPERTY, Runtime.getRuntime().maxMemory() / DEFAULT_HEAP_SHARE))
          .weigher(
              (Key key, Weighed value) ->
                  (int) Math.min(Integer.MAX_VALUE, KEY_BYTES + value.bytes))
          .executor(Runnable::run)
          .build();

  private ManifestCache() {}

  /** Forgets everything, so that the next plan reads its files again. */
  public static void clear() {
    CACHE.invalidateAll();
  }

  static byte @Nullable [] bytes(String path) {
    return (byte[]) get(path, Part.BYTES);
  }

  static void putBytes(String path, byte[] bytes) {
    put(path, Part.BYTES, bytes, bytes.length);
  }

  @SuppressWarnings("unchecked") // Only putList stores under this key.
  static @Nullable List<ManifestFile> list(String path) {
    return (List<ManifestFile>) get(path, Part.LIST);
  }

  static void putList(String path, List<ManifestFile> manifests) {
    put(path, Part.LIST, manifests, (long) manifests.size() * LIST_ROW_BYTES);
  }

  static @Nullable EntryColumns entries(String path, StructType partitionType) {
    return (EntryColumns) get(path, partitionType);
  }

  static void putEntries(String path, StructType partitionType, EntryColumns entries) {
    put(path, partitionType, entries, entries.memoryBytes());
  }

  static @Nullable StatisticsColumns statistics(String path, int fieldId) {
    return (StatisticsColumns) get(path, fieldId);
  }

  static void putStatistics(String path, int fieldId, StatisticsColumns statistics) {
    put(path, fieldId, statistics, statistics.memoryBytes());
  }

  private static @Nullable Object get(String path, Object part) {
    Weighed found = CACHE.getIfPresent(new Key(path, part));
    return found == null ? null : found.value;
  }

  private static void put(String path, Object part, Object value, long bytes) {
    CACHE.put(new Key(path, part), new Weighed(value, bytes));
  }
}
