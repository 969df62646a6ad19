package dev.tarn.format.commit;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.partition.PartitionTuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Rewrites all of a snapshot's manifests as full-sized ones in partition order. */
final class ManifestRegrouping {
  /** Entries stay in their compact columns until they are written, since there can be millions. */
  private record Row(ManifestContents manifest, int number, PartitionTuple partition) {
    ManifestEntry entry() {
      return manifest.entry(number).asExisting();
    }
  }

  private ManifestRegrouping() {}

  static List<ManifestFile> apply(TableFiles head, NewManifests writer) {
    List<ManifestFile> written = new ArrayList<>();
    for (List<ManifestFile> group :
        head.manifests().stream()
            .filter(manifest -> manifest.liveFiles() > 0)
            .collect(groupingBy(ManifestGroup::of))
            .values()) {
      List<Row> rows = liveRows(Parallel.map(group, head.reader()::readWhole));
      rows.sort(Comparator.comparing(Row::partition));
      List<List<Row>> parts = writer.split(rows, rows.get(0).entry().file());
      written.addAll(
          Parallel.map(parts, part -> writer.write(part.stream().map(Row::entry).toList())));
    }
    return written;
  }

  private static List<Row> liveRows(List<ManifestContents> manifests) {
    List<Row> rows = new ArrayList<>();
    for (ManifestContents manifest : manifests) {
      for (int row = 0; row < manifest.size(); row++) {
        if (manifest.isLive(row)) {
          rows.add(new Row(manifest, row, manifest.entryWithoutStatistics(row).file().partition()));
        }
      }
    }
    return rows;
  }
}
