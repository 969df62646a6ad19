package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Measures what only a table's past keeps on storage. */
public final class HistorySize {
  private HistorySize() {}

  /** The bytes of data and delete files that no branch or tag points to, but older snapshots do. */
  public static long bytes(Table table) {
    TableMetadata metadata = table.metadata();
    List<Snapshot> heads =
        metadata.refs().keySet().stream().flatMap(ref -> metadata.head(ref).stream()).toList();
    NamedFiles files = NamedFiles.stillThere(table);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    files.visitContent(
        files.visitMetadata(heads, (path, kind) -> seen.add(path)), (path, kind) -> seen.add(path));
    List<ManifestFile> others =
        files.visitMetadata(metadata.snapshots(), (path, kind) -> {}).stream()
            .filter(manifest -> !seen.contains(manifest.path()))
            .toList();
    Manifests reader = new Manifests(table.storage(), metadata);
    return Parallel.map(others, each -> unseenBytes(reader.read(each, Set.of()), seen)).stream()
        .mapToLong(Long::longValue)
        .sum();
  }

  private static long unseenBytes(ManifestContents contents, Set<String> seen) {
    return IntStream.range(0, contents.size())
        .filter(row -> contents.isLive(row) && seen.add(contents.path(row)))
        .mapToLong(row -> contents.entryWithoutStatistics(row).file().sizeBytes())
        .sum();
  }
}
