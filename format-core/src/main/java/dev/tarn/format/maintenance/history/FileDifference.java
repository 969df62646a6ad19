package dev.tarn.format.maintenance.history;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data and delete files that one snapshot has gained and lost, compared with another. */
record FileDifference(List<ManifestEntry> gained, List<ManifestEntry> lost) {

  /** Compares two snapshots, where null is the empty table. Shared manifests are not read. */
  static FileDifference between(Table table, @Nullable Snapshot from, @Nullable Snapshot to) {
    Manifests reader = new Manifests(table.storage(), table.metadata());
    List<ManifestFile> fromManifests = from == null ? List.of() : reader.list(from);
    List<ManifestFile> toManifests = to == null ? List.of() : reader.list(to);
    List<ManifestEntry> before = reader.liveEntries(unshared(fromManifests, toManifests));
    List<ManifestEntry> after = reader.liveEntries(unshared(toManifests, fromManifests));
    return new FileDifference(without(after, before), without(before, after));
  }

  List<ContentFile> lostFiles() {
    return lost.stream().map(ManifestEntry::file).toList();
  }

  Stream<ContentFile> allFiles() {
    return Stream.concat(gained.stream(), lost.stream()).map(ManifestEntry::file);
  }

  private static List<ManifestFile> unshared(List<ManifestFile> own, List<ManifestFile> others) {
    Set<String> paths = others.stream().map(ManifestFile::path).collect(toSet());
    return own.stream().filter(manifest -> !paths.contains(manifest.path())).toList();
  }

  private static List<ManifestEntry> without(List<ManifestEntry> own, List<ManifestEntry> others) {
    Set<ContentFile.Key> keys = others.stream().map(entry -> entry.file().key()).collect(toSet());
    return own.stream().filter(entry -> !keys.contains(entry.file().key())).toList();
  }
}
