package dev.tarn.format.transaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.write.UncommittedFiles;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One table's part in a transaction: the version that it started from, and what has been done to it
 * since.
 */
final class TableInTransaction implements Operation {
  private final Table start;
  private final List<Operation> operations = new ArrayList<>();
  private final List<Change> changes = new ArrayList<>();
  private Table current;
  private boolean read;

  TableInTransaction(Table start) {
    this.start = start;
    this.current = start;
  }

  Table start() {
    return start;
  }

  Table current() {
    return current;
  }

  boolean isRead() {
    return read;
  }

  void setRead(boolean isRead) {
    read = isRead;
  }

  boolean isChanged() {
    return !changes.isEmpty();
  }

  void apply(List<Change> more) {
    current = current.withMetadata(current.metadata().apply(more));
    changes.addAll(more);
  }

  /**
   * Notes an operation whose changes, if it had any, have been applied. Anything but an append
   * depends on the rows.
   */
  void record(Operation operation) {
    operations.add(operation);
    read |= !operation.isAppend();
  }

  /**
   * Appends to a table that was never read go on top of whatever has landed; all else needs the
   * table as it was.
   */
  @Override
  public List<Change> changesFrom(Attempt attempt) {
    if (isUnmoved(attempt.base())) {
      return changes;
    }
    if (read) {
      throw TransactionErrors.conflict(start.name());
    }
    List<Change> replayed = new ArrayList<>();
    Attempt step = attempt;
    for (Operation append : operations) {
      List<Change> more = append.changesFrom(step);
      replayed.addAll(more);
      step = step.after(more);
    }
    return replayed;
  }

  @Override
  public boolean isAppend() {
    return !read;
  }

  boolean isUnmoved(TableMetadata now) {
    TableMetadata then = start.metadata();
    return Objects.equals(now.uuid(), then.uuid())
        && now.refs().equals(then.refs())
        && now.lastSequenceNumber() == then.lastSequenceNumber()
        && now.formatVersion() == then.formatVersion()
        && now.currentSchemaId() == then.currentSchemaId()
        && now.specs().containsAll(then.specs())
        && now.properties().equals(then.properties());
  }

  /** Deletes everything that the transaction wrote for this table. */
  void deleteFiles() {
    deleteFilesOf(snapshot -> true, /* withContent= */ true);
  }

  /**
   * Deletes the manifests of snapshots that were made anew on a later version. Their data files are
   * in use.
   */
  void deleteManifestsNotIn(TableMetadata committed) {
    deleteFilesOf(
        snapshot -> committed.snapshot(snapshot.id()).isEmpty(), /* withContent= */ false);
  }

  private void deleteFilesOf(Predicate<Snapshot> unused, boolean withContent) {
    Manifests manifests = new Manifests(current.storage(), current.metadata());
    Set<String> paths = new LinkedHashSet<>();
    for (Change change : changes) {
      if (change instanceof Change.AddSnapshot add && unused.test(add.snapshot())) {
        long id = add.snapshot().id();
        List<ManifestFile> own =
            manifests.list(add.snapshot()).stream()
                .filter(manifest -> manifest.addedSnapshotId() == id)
                .toList();
        if (withContent) {
          manifests.liveEntries(own).stream()
              .filter(entry -> entry.status() == ManifestEntry.Status.ADDED)
              .forEach(entry -> paths.add(entry.file().path()));
        }
        own.forEach(manifest -> paths.add(manifest.path()));
        paths.add(requireNonNull(add.snapshot().manifestList()));
      }
    }
    paths.forEach(path -> UncommittedFiles.delete(current.storage(), path));
  }
}
