package dev.tarn.spark.inspect;

import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.stream.Stream;

/** A manifest, and a snapshot that lists it. */
record ListedManifest(Snapshot snapshot, ManifestFile manifest) {
  /** Those of the snapshot that the table is read at. */
  static Stream<ListedManifest> current(TableHandle table) {
    return listedBy(table, table.snapshot().stream().toList());
  }

  /** Those of every snapshot, so most come several times. */
  static Stream<ListedManifest> all(TableHandle table) {
    return listedBy(table, table.metadata().snapshots());
  }

  private static Stream<ListedManifest> listedBy(TableHandle table, List<Snapshot> snapshots) {
    Manifests manifests = new Manifests(table.storage(), table.metadata());
    return Parallel.map(
            snapshots,
            snapshot -> manifests.list(snapshot).stream().map(m -> new ListedManifest(snapshot, m)))
        .stream()
        .flatMap(listed -> listed);
  }
}
