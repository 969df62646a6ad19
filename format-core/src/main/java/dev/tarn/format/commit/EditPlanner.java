package dev.tarn.format.commit;

import static java.util.Objects.requireNonNull;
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
import dev.tarn.format.settings.RowLevelProperties;
import dev.tarn.format.write.WriteTarget;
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
    if (undecided.isEmpty()) {
      return;
    }
    // A task names the file and its deletes, so after a lost race only new tasks are searched.
    Map<ScanTask, Positions> found = attempt.workspace().remember(change, "matches", HashMap::new);
    List<ScanTask> unknown = undecided.stream().filter(task -> !found.containsKey(task)).toList();
    List<Positions> matches = Parallel.map(unknown, new MatchingRows(head.table())::in);
    for (int i = 0; i < unknown.size(); i++) {
      found.put(unknown.get(i), matches.get(i));
    }
    List<ScanTask> losing =
        undecided.stream().filter(task -> !requireNonNull(found.get(task)).isEmpty()).toList();
    if (Survivors.areCopied(attempt.base(), RowLevelProperties.DELETE_MODE)) {
      copySurvivors(losing, found);
    } else {
      losing.forEach(
          task -> deleteRows(new DeletedRows(task.file(), requireNonNull(found.get(task)))));
    }
  }

  private void copySurvivors(List<ScanTask> files, Map<ScanTask, Positions> dropped) {
    Survivors survivors =
        new Survivors(attempt.base(), WriteTarget.of(attempt.base(), attempt.storage()));
    List<List<ContentFile>> copies =
        Parallel.map(
            files,
            Runtime.getRuntime().availableProcessors(),
            file -> {
              List<ContentFile> written = survivors.copy(file, requireNonNull(dropped.get(file)));
              written.forEach(copy -> attempt.workspace().uses(copy.path()));
              return written;
            });
    files.forEach(file -> edits.remove(file.file()));
    copies.stream()
        .flatMap(List::stream)
        .forEach(f -> edits.add(ManifestEntry.added(snapshotId, f)));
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
    Workspace workspace = attempt.workspace();
    PositionDeleteWriter writer =
        new PositionDeleteWriter(attempt.base(), attempt.storage(), workspace::uses);
    List<ContentFile> files =
        workspace.remember(change, List.of(version, deletes), () -> writer.write(deletes));
    files.forEach(file -> workspace.uses(file.path()));
    return files;
  }
}
