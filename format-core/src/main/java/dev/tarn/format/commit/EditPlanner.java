package dev.tarn.format.commit;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.PositionDeleteWriter;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.FileFilter;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.scan.ScanTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out which entries a {@link FileChange} adds to a branch's head, and which it removes. */
final class EditPlanner {
  private final FileChange change;
  private final Attempt attempt;
  private final TableFiles head;
  private final long snapshotId;
  private final FileEdits edits = new FileEdits();
  private final Map<String, ScanTask> liveFiles = new HashMap<>();
  private final Map<String, DeletedRows> deletedRows = new LinkedHashMap<>();

  EditPlanner(FileChange change, Attempt attempt, TableFiles head, long snapshotId) {
    this.change = change;
    this.attempt = attempt;
    this.head = head;
    this.snapshotId = snapshotId;
  }

  FileEdits plan() {
    liveFiles.putAll(new WriteCheck(change, head).check());
    addFiles();
    change.removed().forEach(edits::remove);
    change.deletedRows().forEach(this::deleteRows);
    Expression filter = change.removeMatching();
    if (filter != null) {
      removeMatches(head.matching(filter));
    }
    if (change.intent() == FileChange.Intent.REPLACE_PARTITIONS) {
      replacePartitions();
    }
    writeDeletes();
    DanglingDeletes.remove(head, edits);
    return edits;
  }

  private void addFiles() {
    long kept = requireNonNullElse(change.dataSequenceNumber(), ManifestEntry.UNASSIGNED);
    for (ContentFile file : change.added()) {
      boolean isData = file.content() == FileContent.DATA;
      edits.add(ManifestEntry.added(snapshotId, isData ? kept : ManifestEntry.UNASSIGNED, file));
    }
    for (ManifestEntry entry : change.reinstated()) {
      edits.add(ManifestEntry.added(snapshotId, entry.dataSequenceNumber(), entry.file()));
    }
  }

  private void deleteRows(DeletedRows rows) {
    if (!rows.positions().isEmpty() || change.intent() == FileChange.Intent.REWRITE) {
      deletedRows.merge(
          rows.dataFile().path(),
          rows,
          (a, b) -> new DeletedRows(a.dataFile(), a.positions().union(b.positions())));
    }
  }

  /** Files written under another spec lose just the rows that belong in the new partitions. */
  private void replacePartitions() {
    Partitions replaced = new Partitions(attempt.base(), change.added());
    List<ScanTask> others = new ArrayList<>();
    for (ScanTask task : head.matching(replaced.looseFilter())) {
      if (replaced.contains(task.file())) {
        edits.remove(task.file());
      } else if (!replaced.hasSpec(task.file().specId())) {
        others.add(task);
      }
    }
    if (!others.isEmpty()) {
      FileFilter exact = new FileFilter(attempt.base(), replaced.exactFilter());
      removeMatches(others.stream().map(t -> t.withResidual(exact.residual(t.file()))).toList());
    }
  }

  private void removeMatches(List<ScanTask> tasks) {
    List<ScanTask> undecided = new ArrayList<>();
    for (ScanTask task : tasks) {
      if (task.residual() == Constant.TRUE) {
        edits.remove(task.file());
      } else if (task.residual() != Constant.FALSE) {
        undecided.add(task);
        liveFiles.put(task.file().path(), task);
      }
    }
    if (!undecided.isEmpty()) {
      MatchingRows matches = new MatchingRows(head.table());
      Parallel.map(undecided, task -> new DeletedRows(task.file(), matches.in(task)))
          .forEach(this::deleteRows);
    }
  }

  /** Gives each data file one delete file or vector, which takes in all of its earlier ones. */
  private void writeDeletes() {
    List<DeletedRows> wanted =
        deletedRows.values().stream().filter(rows -> !edits.removes(rows.dataFile())).toList();
    List<DeletedRows> toWrite = new ArrayList<>();
    for (DeletedRows rows : Parallel.map(wanted, this::withEarlierDeletes)) {
      ScanTask live = liveFiles.get(rows.dataFile().path());
      if (live != null && rows.positions().count() == live.file().recordCount()) {
        edits.remove(live.file());
      } else if (!rows.positions().isEmpty()) {
        toWrite.add(rows);
        if (live != null) {
          live.deletes().stream()
              .filter(f -> f.referencedDataFile() != null)
              .forEach(edits::remove);
        }
      }
    }
    if (!toWrite.isEmpty()) {
      write(toWrite).forEach(file -> edits.add(ManifestEntry.added(snapshotId, file)));
    }
  }

  private DeletedRows withEarlierDeletes(DeletedRows rows) {
    ScanTask live = liveFiles.get(rows.dataFile().path());
    if (live == null) {
      return rows;
    }
    Positions earlier = head.deletedPositions(live);
    return new DeletedRows(live.file(), earlier.union(rows.positions()));
  }

  private List<ContentFile> write(List<DeletedRows> deletes) {
    int version = attempt.base().formatVersion();
    if (version == 1) {
      throw CommitErrors.needsVersion2(attempt.name());
    }
    Workspace workspace = attempt.workspace();
    PositionDeleteWriter writer =
        new PositionDeleteWriter(attempt.base(), attempt.storage(), workspace::uses);
    List<ContentFile> files =
        workspace.remember(change, List.of(version, deletes), () -> writer.write(deletes));
    files.forEach(file -> workspace.uses(file.path()));
    return files;
  }
}
