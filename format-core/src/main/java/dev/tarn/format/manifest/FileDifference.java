package dev.tarn.format.manifest;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.metadata.Snapshot;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data and delete files that one snapshot has gained and lost, compared with another. Shared
 * manifests are not read. It does not rely on entries' status, which not every writer records.
 */
public record FileDifference(List<ManifestEntry> gained, List<ManifestEntry> lost) {
  /** A file that comes back under another sequence number meets other deletes, so it is new. */
  private record Identity(ContentFile.Key file, long dataSequenceNumber) {
    static Identity of(ManifestEntry entry) {
      return new Identity(entry.file().key(), entry.dataSequenceNumber());
    }
  }

  /** Compares two snapshots, where null is the empty table. Files keep all their statistics. */
  public static FileDifference between(
      Manifests manifests, @Nullable Snapshot from, @Nullable Snapshot to) {
    return between(manifests, from, to, manifests::liveEntries);
  }

  /** The same, with the statistics of some columns only. */
  public static FileDifference between(
      Manifests manifests, @Nullable Snapshot from, @Nullable Snapshot to, Set<Integer> fieldIds) {
    return between(
        manifests,
        from,
        to,
        list ->
            list.stream()
                .flatMap(manifest -> manifests.read(manifest, fieldIds).liveEntries().stream())
                .toList());
  }

  private static FileDifference between(
      Manifests manifests,
      @Nullable Snapshot from,
      @Nullable Snapshot to,
      Function<List<ManifestFile>, List<ManifestEntry>> liveEntries) {
    List<ManifestFile> fromManifests = from == null ? List.of() : manifests.list(from);
    List<ManifestFile> toManifests = to == null ? List.of() : manifests.list(to);
    List<ManifestEntry> before = liveEntries.apply(unshared(fromManifests, toManifests));
    List<ManifestEntry> after = liveEntries.apply(unshared(toManifests, fromManifests));
    return new FileDifference(without(after, before), without(before, after));
  }

  public List<ContentFile> gainedFiles() {
    return gained.stream().map(ManifestEntry::file).toList();
  }

  public List<ContentFile> lostFiles() {
    return lost.stream().map(ManifestEntry::file).toList();
  }

  public Stream<ContentFile> allFiles() {
    return Stream.concat(gained.stream(), lost.stream()).map(ManifestEntry::file);
  }

  private static List<ManifestFile> unshared(List<ManifestFile> own, List<ManifestFile> others) {
    Set<String> paths = others.stream().map(ManifestFile::path).collect(toSet());
    return own.stream().filter(manifest -> !paths.contains(manifest.path())).toList();
  }

  private static List<ManifestEntry> without(List<ManifestEntry> own, List<ManifestEntry> others) {
    Set<Identity> shared = others.stream().map(Identity::of).collect(toSet());
    return own.stream().filter(entry -> !shared.contains(Identity.of(entry))).toList();
  }
}
