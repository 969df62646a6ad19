package dev.tarn.format.commit;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.scan.DeleteIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the delete files that cover no live data file once a commit has removed some. */
final class DanglingDeletes {
  private final TableFiles head;
  private final FileEdits edits;
  private final Partitions partitions;
  private final Set<String> livePaths = new HashSet<>();
  private final Map<Partition, Long> oldestByPartition = new HashMap<>();
  private long oldest = Long.MAX_VALUE;

  private DanglingDeletes(TableFiles head, FileEdits edits, List<ContentFile> removedData) {
    this.head = head;
    this.edits = edits;
    this.partitions = new Partitions(head.table().metadata(), removedData);
  }

  /** Adds their removal to {@code edits}. */
  static void remove(TableFiles head, FileEdits edits) {
    List<ContentFile> removedData = FileEdits.dataFiles(edits.removed());
    if (!removedData.isEmpty()) {
      Set<String> gone = removedData.stream().map(ContentFile::path).collect(toSet());
      edits.added().forEach(entry -> gone.remove(entry.file().path()));
      new DanglingDeletes(head, edits, removedData).removeThoseOf(gone);
    }
  }

  private void removeThoseOf(Set<String> goneDataPaths) {
    List<ManifestEntry> shared = new ArrayList<>();
    for (ManifestEntry entry : head.deleteEntries(partitions)) {
      ContentFile file = entry.file();
      String target =
          file.content() == FileContent.POSITION_DELETES ? DeleteIndex.targetOf(file) : null;
      if (target != null) {
        if (goneDataPaths.contains(target)) {
          edits.remove(file);
        }
      } else if (!edits.removes(file) && (isGlobal(file) || partitions.contains(file))) {
        shared.add(entry);
      }
    }
    if (!shared.isEmpty()) {
      surveyData(shared.stream().anyMatch(entry -> isGlobal(entry.file())));
      List<Boolean> needed = Parallel.map(shared, this::coversLiveData);
      for (int i = 0; i < shared.size(); i++) {
        if (!needed.get(i)) {
          edits.remove(shared.get(i).file());
        }
      }
    }
  }

  /** Notes which data files there will be, and how old. */
  private void surveyData(boolean everywhere) {
    Stream<ManifestEntry> kept =
        head
            .entries(ManifestFile.Content.DATA, m -> everywhere || partitions.mayBeIn(m), p -> true)
            .stream()
            .filter(entry -> !edits.removes(entry.file()));
    Stream<ManifestEntry> added =
        edits.added().stream()
            .filter(entry -> entry.file().content() == FileContent.DATA)
            .filter(entry -> entry.dataSequenceNumber() != ManifestEntry.UNASSIGNED);
    Stream.concat(kept, added)
        .forEach(
            entry -> {
              long age = entry.dataSequenceNumber();
              livePaths.add(entry.file().path());
              oldestByPartition.merge(Partition.of(entry.file()), age, Math::min);
              oldest = Math.min(oldest, age);
            });
  }

  private boolean coversLiveData(ManifestEntry deletes) {
    ContentFile file = deletes.file();
    long oldestData =
        isGlobal(file)
            ? oldest
            : oldestByPartition.getOrDefault(Partition.of(file), Long.MAX_VALUE);
    if (file.content() == FileContent.EQUALITY_DELETES) {
      return oldestData < deletes.dataSequenceNumber();
    }
    return oldestData <= deletes.dataSequenceNumber()
        && PositionDeletes.read(head.table().storage(), file).keySet().stream()
            .anyMatch(livePaths::contains);
  }

  private boolean isGlobal(ContentFile file) {
    return file.content() == FileContent.EQUALITY_DELETES && head.isUnpartitioned(file.specId());
  }
}
