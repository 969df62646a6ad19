package dev.tarn.foreign.delta.publish;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import java.util.List;
import java.util.Optional;

/** Brings a table's Delta log up to its current snapshot, in one Delta commit. */
public final class DeltaPublisher {
  /** The tag on the published snapshot, which keeps every engine's cleanup from its files. */
  public static final String TAG = "delta-published";

  /** Readers replay at most this many commits. It is Delta's own default. */
  private static final int CHECKPOINT_INTERVAL = 10;

  private DeltaPublisher() {}

  /** Publishes the table as it is now, and returns the Delta version that shows it. */
  public static long publish(Catalog catalog, TableName name) {
    while (true) {
      long last = PublishedLog.of(catalog.load(name)).lastVersion();
      // Loaded after the look at the log, so that a slow publisher cannot put an older state on
      // top.
      Table table = catalog.load(name);
      checkNoDeletes(table);
      NextCommit commit = new NextCommit(table, last);
      if ((commit.isEmpty() || commit.write()) && tagHead(catalog, table)) {
        if (!commit.isEmpty() && commit.version() % CHECKPOINT_INTERVAL == 0 && last >= 0) {
          commit.writeCheckpoint();
        }
        return commit.isEmpty() ? last : commit.version();
      }
    }
  }

  /**
   * Deletes the versions of a published log that have the paths or statistics of removed files.
   *
   * @return the log's folder if it keeps some, because it is behind the table
   */
  public static Optional<String> forgetRemovedFiles(Catalog catalog, TableName name) {
    PublishedLog log = PublishedLog.of(catalog.load(name));
    while (log.isOurs()) {
      long last = log.lastVersion();
      NextCommit commit;
      try {
        commit = new NextCommit(catalog.load(name), last);
      } catch (TarnException e) {
        if (e.code() != ErrorCode.UNSUPPORTED) {
          throw e;
        }
        // The table has become one that cannot be published.
        return Optional.of(log.log().folder());
      }
      if (!commit.recallsRemovedFiles()) {
        break;
      } else if (!commit.isEmpty()) {
        return Optional.of(log.log().folder());
      } else if (commit.write()) {
        // The commit is an empty one, because the last may name the files that it removed.
        commit.writeCheckpoint();
        log.eraseBefore(commit.version());
        break;
      }
    }
    return Optional.empty();
  }

  /** Fails if the next version of a published table could not be published. */
  static void check(Table next) {
    checkNoDeletes(next);
    NextCommit.checkFiles(next, next.metadata().head(TAG).orElse(null));
  }

  /** Whether the table has delete files, which must be folded in before it is published. */
  public static boolean hasDeletes(Table table) {
    Manifests manifests = new Manifests(table.storage(), table.metadata());
    return table.metadata().currentSnapshot().stream()
        .flatMap(snapshot -> manifests.list(snapshot).stream())
        .anyMatch(each -> each.content() == ManifestFile.Content.DELETES && each.liveFiles() > 0);
  }

  private static void checkNoDeletes(Table table) {
    if (hasDeletes(table)) {
      throw PublishedLayout.refusal(
          table, "that version has delete files, which CALL publish_delta folds in");
    }
  }

  /** False if the table's snapshot has expired meanwhile, so that its files may be gone. */
  private static boolean tagHead(Catalog catalog, Table table) {
    Snapshot published = table.metadata().currentSnapshot().orElse(null);
    return published == null
        || new Committer(catalog)
            .commit(table, attempt -> tagging(attempt.base(), published))
            .table()
            .metadata()
            .snapshot(published.id())
            .isPresent();
  }

  /** The tag is not moved to a snapshot that another publisher has already left behind. */
  private static List<Change> tagging(TableMetadata base, Snapshot published) {
    Optional<Snapshot> tagged = base.head(TAG);
    boolean isBehind =
        !tagged.equals(Optional.of(published)) && base.snapshot(published.id()).isPresent();
    boolean overtaken = tagged.isPresent() && tagged.equals(base.currentSnapshot());
    // An age limit of its own, so that the table's limit for refs does not remove it.
    SnapshotRef tag =
        new SnapshotRef(published.id(), SnapshotRef.Kind.TAG, null, null, Long.MAX_VALUE);
    return isBehind && !overtaken ? List.of(new Change.SetRef(TAG, tag)) : List.of();
  }
}
