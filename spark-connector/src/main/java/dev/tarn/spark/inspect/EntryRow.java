package dev.tarn.spark.inspect;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manifest entry whose statistics are decoded only if a column asks for them. */
final class EntryRow {
  private final ManifestEntry entry;
  private final Supplier<ManifestEntry> withStatistics;
  private @Nullable Map<Integer, ColumnStatistics> statistics;

  private EntryRow(ManifestEntry entry, Supplier<ManifestEntry> withStatistics) {
    this.entry = entry;
    this.withStatistics = withStatistics;
  }

  static Stream<EntryRow> allIn(Manifests manifests, ManifestFile manifest) {
    ManifestContents plain = manifests.read(manifest, Set.of());
    Map<String, ManifestContents> whole = new HashMap<>();
    return IntStream.range(0, plain.size())
        .mapToObj(
            row ->
                new EntryRow(
                    plain.entryWithoutStatistics(row),
                    () ->
                        whole
                            .computeIfAbsent(manifest.path(), path -> manifests.readWhole(manifest))
                            .entry(row)));
  }

  ManifestEntry entry() {
    return entry;
  }

  ContentFile file() {
    return entry.file();
  }

  Map<Integer, ColumnStatistics> statistics() {
    if (statistics == null) {
      statistics = withStatistics.get().file().statistics();
    }
    return statistics;
  }

  ColumnStatistics statistics(int fieldId) {
    return statistics().getOrDefault(fieldId, ColumnStatistics.UNKNOWN);
  }
}
