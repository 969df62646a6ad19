package dev.tarn.format.commit;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.ManifestListWriter;
import dev.tarn.format.manifest.ManifestWriter;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.settings.CommitProperties;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names, writes and keeps track of one snapshot's manifests and manifest list. Thread-safe. */
final class NewManifests {
  /**
   * Roughly what an entry takes once compressed, apart from its statistics, and those per column.
   */
  private static final int ENTRY_BYTES = 40;

  private static final int COLUMN_BYTES = 12;

  private final FileChange change;
  private final Attempt attempt;
  private final long snapshotId;
  private final HeldWrites held;

  NewManifests(FileChange change, Attempt attempt, long snapshotId) {
    this.change = change;
    this.attempt = attempt;
    this.snapshotId = snapshotId;
    this.held = new HeldWrites(attempt.storage());
  }

  long snapshotId() {
    return snapshotId;
  }

  /** The manifest is on disk once the list is. */
  ManifestFile write(List<ManifestEntry> entries) {
    return writeTo(held, entries);
  }

  private ManifestFile writeTo(Storage storage, List<ManifestEntry> entries) {
    return new ManifestWriter(storage, attempt.base(), snapshotId)
        .write(newPath(UUID.randomUUID() + "-m0.avro"), entries);
  }

  /** Writes entries in partition order to full-sized manifests, unless an earlier attempt did. */
  List<ManifestFile> writeOnce(List<ManifestEntry> entries) {
    List<ContentFile.Key> files = entries.stream().map(entry -> entry.file().key()).toList();
    List<ManifestFile> manifests =
        attempt
            .workspace()
            .remember(
                change, List.of(attempt.base().formatVersion(), files), () -> writeSorted(entries));
    manifests.forEach(manifest -> attempt.workspace().uses(manifest.path()));
    return manifests;
  }

  /** Cuts entries that are about as large as {@code sample} into runs that each fill a manifest. */
  <T> List<List<T>> split(List<T> entries, ContentFile sample) {
    long targetBytes =
        CommitProperties.MANIFEST_TARGET_SIZE_BYTES.from(attempt.base().properties());
    long entryBytes = ENTRY_BYTES + (long) COLUMN_BYTES * sample.statistics().size();
    int size = (int) Math.max(1, Math.min(targetBytes / entryBytes, entries.size()));
    List<List<T>> parts = new ArrayList<>();
    for (int start = 0; start < entries.size(); start += size) {
      parts.add(entries.subList(start, Math.min(entries.size(), start + size)));
    }
    return parts;
  }

  private List<ManifestFile> writeSorted(List<ManifestEntry> entries) {
    List<ManifestEntry> sorted = new ArrayList<>(entries);
    sorted.sort(Comparator.comparing(entry -> entry.file().partition()));
    // Not held back: a later attempt counts on these, even if this one never writes its list.
    return Parallel.map(
        split(sorted, sorted.get(0).file()), part -> writeTo(attempt.storage(), part));
  }

  String newListPath() {
    return newPath("snap-" + snapshotId + "-1-" + UUID.randomUUID() + ".avro");
  }

  ManifestListWriter.Written writeList(
      String path, @Nullable Long parentId, List<ManifestFile> manifests) {
    ManifestListWriter.Written written =
        ManifestListWriter.write(held, path, attempt.base(), snapshotId, parentId, manifests);
    held.flush();
    return written;
  }

  private String newPath(String name) {
    return attempt.workspace().uses(Locations.join(attempt.base().metadataFolder(), name));
  }
}
