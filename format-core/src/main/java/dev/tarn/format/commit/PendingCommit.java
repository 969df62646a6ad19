package dev.tarn.format.commit;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An operation on its way to the catalog. Only the holder of the table's turn touches it. */
final class PendingCommit {
  private final Catalog catalog;
  private final Operation operation;
  private final Workspace workspace;
  private final boolean mayShare;
  private @Nullable Snapshot snapshot;
  private @Nullable Committed result;
  private @Nullable TarnException unknownOutcome;

  PendingCommit(Catalog catalog, Table table, Operation operation, int tablesInCommit) {
    this.catalog = catalog;
    this.operation = operation;
    this.workspace = new Workspace(table);
    this.mayShare = tablesInCommit == 1 && operation.isAppend() && !table.isStaged();
  }

  Table start() {
    return workspace.start();
  }

  boolean isAppend() {
    return operation.isAppend();
  }

  /** Whether {@code other}'s thread may publish this commit together with its own. */
  @SuppressWarnings("ReferenceEquality")
  boolean canRideWith(PendingCommit other) {
    return other != this
        && !isSettled()
        && mayShare
        && other.mayShare
        && catalog == other.catalog
        && start().name().equals(other.start().name());
  }

  List<Change> changesFrom(Table base) {
    workspace.beginAttempt(base, false);
    return attempt(base);
  }

  /** The changes on top of those of other appends, which have yet to be published. */
  List<Change> changesOnTopOf(Table unpublished) {
    workspace.beginAttempt(unpublished, true);
    return attempt(unpublished);
  }

  private List<Change> attempt(Table base) {
    List<Change> changes =
        operation.changesFrom(new Attempt(base, System.currentTimeMillis(), workspace));
    // A transaction's changes pass through here again when it publishes them.
    if (!catalog.isProvisional()) {
      TableMetadata table = base.metadata();
      changes = SharedMarkers.sharing(table, BranchMarkers.following(table, changes));
    }
    snapshot = null;
    for (Change change : changes) {
      if (change instanceof Change.AddSnapshot add) {
        snapshot = add.snapshot();
      }
    }
    return changes;
  }

  void landedIn(Table table) {
    result = new Committed(table, snapshot);
  }

  void mayHaveLanded(TarnException cause) {
    unknownOutcome = cause;
  }

  boolean isSettled() {
    return result != null || unknownOutcome != null;
  }

  Committed result() {
    if (unknownOutcome != null) {
      throw unknownOutcome;
    }
    if (result == null) {
      throw new IllegalStateException("The commit to " + start().name() + " is not settled");
    }
    return result;
  }

  void cleanUp() {
    if (result != null) {
      workspace.deleteLeftovers();
    } else if (unknownOutcome == null) {
      workspace.deleteEverything();
    }
  }
}
