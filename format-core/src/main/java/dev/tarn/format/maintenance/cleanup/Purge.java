package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.commit.CommitObserver;
import dev.tarn.format.metadata.TableName;
import java.util.List;
import java.util.Optional;

/** Deletes a dropped table's files, after which it cannot be brought back. */
public final class Purge {
  private Purge() {}

  /** Drops a table and deletes its files. Returns whether there was such a table. */
  public static boolean table(Catalog catalog, TableName name) {
    catalog.find(name).ifPresent(Sweep::checkOwnsFiles);
    Optional<DroppedTable> dropped = catalog.drop(name);
    // A REST server without namespace properties lists no dropped table, and must still purge.
    dropped.ifPresent(table -> purge(catalog, table, false, /* wasListed= */ false));
    return dropped.isPresent();
  }

  /**
   * Purges a dropped table, and returns how many files that deletes, not counting those that the
   * catalog keeps. A table that does not own its files is only forgotten.
   */
  public static long dropped(Catalog catalog, DroppedTable dropped, boolean dryRun) {
    return purge(catalog, dropped, dryRun, /* wasListed= */ true);
  }

  private static long purge(
      Catalog catalog, DroppedTable dropped, boolean dryRun, boolean wasListed) {
    if (!catalog.storage().exists(dropped.metadataLocation())) {
      return forget(catalog, dropped, dryRun);
    }
    Table table = catalog.loadDropped(dropped);
    if (!Sweep.ownsFiles(table)) {
      return forget(catalog, dropped, dryRun);
    }
    List<Table> neighbours = Neighbours.ofDropped(catalog, table);
    boolean sharesFolder = Neighbours.anySharesFolder(neighbours, table);
    Sweep sweep = new Sweep(catalog, table);
    sweep.proposeFilesOf(table, table.metadata().snapshots(), List.of());
    if (!sharesFolder) {
      proposeLeftovers(catalog, table, sweep);
      CommitObserver.ALL.stream()
          .flatMap(observer -> observer.filesWrittenFor(table).stream())
          .forEach(path -> sweep.propose(path, FileKind.STATISTICS));
    }
    sweep.spareFilesOfOthers(() -> neighbours);
    if (!dryRun) {
      // Forgotten first: if deletion fails halfway, a damaged table must not be brought back.
      if (!catalog.forget(dropped) && wasListed) {
        // UNDROP got there first, and the table may not be under its name yet.
        return 0;
      }
      catalog.find(dropped.name()).ifPresent(sweep::spareFilesOf);
      sweep.delete(Cleanup.DEFAULT_THREADS);
      if (!sharesFolder) {
        TableFolders.prune(table.storage(), table.metadata().location());
      }
    }
    return sweep.paths().size();
  }

  /** What failed writes left. A younger file may be the start of a new table in the same folder. */
  private static void proposeLeftovers(Catalog catalog, Table table, Sweep sweep) {
    long cutOff = System.currentTimeMillis() - Cleanup.ORPHAN_AGE.toMillis();
    new Cleanup(catalog, true)
        .proposeOrphans(sweep, table, cutOff, Cleanup.Listing.ofWrittenFolders(table));
  }

  private static long forget(Catalog catalog, DroppedTable dropped, boolean dryRun) {
    if (!dryRun) {
      catalog.forget(dropped);
    }
    return 0;
  }
}
