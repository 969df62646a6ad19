package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.commit.WriteMarkers;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.write.FileLocations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Expires snapshots and removes orphans. Each method returns the files that it deleted.
 *
 * @param dryRun only find the files, and change nothing
 * @param threads how many deletions run side by side
 */
public record Cleanup(Catalog catalog, boolean dryRun, int threads) {
  public static final int DEFAULT_THREADS = 32;

  /** How long a file that no snapshot names is taken to be a running writer's. */
  public static final Duration ORPHAN_AGE = Duration.ofDays(3);

  private static final Duration MIN_ORPHAN_AGE = Duration.ofHours(24);

  /** Hadoop's checksums and markers, and what is in its temporary folders, but no partition. */
  private static final Pattern HIDDEN = Pattern.compile("(^|/)[._][^/=]*(/|$)");

  /** Shows files to a visitor. */
  @FunctionalInterface
  public interface Listing {
    void forEach(Consumer<FileInfo> visitor);

    /** Every file below a folder, which must be the table's or lie inside it. */
    static Listing of(Table table, String folder) {
      if (!isWithin(table.metadata().location(), folder)) {
        throw CleanupErrors.refused(
            table.name(),
            "%s is outside its folder, %s, so files there cannot be proven to be its own"
                .formatted(folder, table.metadata().location()));
      }
      return visitor -> table.storage().walk(folder, visitor);
    }

    /** The folders that the table's writers use. What lies beside them may be anybody's. */
    static Listing ofWrittenFolders(Table table) {
      return visitor -> writtenFolders(table).forEach(each -> table.storage().walk(each, visitor));
    }
  }

  public Cleanup(Catalog catalog, boolean dryRun) {
    this(catalog, dryRun, DEFAULT_THREADS);
  }

  /** Commits an operation that removes snapshots, and deletes the files that only they needed. */
  public Sweep expire(Table table, Operation removal) {
    Sweep sweep = new Sweep(catalog, table);
    AtomicReference<Table> lastBase = new AtomicReference<>(table);
    Operation noted =
        attempt -> {
          Sweep.checkOwnsFiles(attempt.table());
          lastBase.set(attempt.table());
          return removal
              .andThen(next -> WriteMarkers.outliving(attempt.base(), next.base()))
              .changesFrom(attempt);
        };
    Table after =
        dryRun
            ? table.withMetadata(table.metadata().apply(noted.changesFrom(Attempt.on(table))))
            : new Committer(catalog).commit(table, noted).table();
    Table before = Objects.requireNonNull(lastBase.get());
    List<Snapshot> kept = new ArrayList<>();
    List<Snapshot> removed = new ArrayList<>();
    for (Snapshot snapshot : before.metadata().snapshots()) {
      (after.metadata().snapshot(snapshot.id()).isPresent() ? kept : removed).add(snapshot);
    }
    if (!removed.isEmpty()) {
      sweep.proposeFilesOf(before, removed, kept);
      sweep.spareFilesOf(after);
    }
    return finish(table, sweep);
  }

  /** Deletes the listed files that were last changed before a cut-off, and that nothing names. */
  public Sweep removeOrphans(Table table, Instant olderThan, Listing listing) {
    if (olderThan.isAfter(Instant.now().minus(MIN_ORPHAN_AGE))) {
      throw CleanupErrors.refused(
          table.name(),
          """
          the cut-off %s is less than 24 hours ago, and a file that young may belong to a write \
          that is still running. Give an earlier one\
          """
              .formatted(olderThan));
    }
    return finish(table, findOrphans(table, olderThan.toEpochMilli(), listing));
  }

  Sweep findOrphans(Table table, long olderThanMillis, Listing listing) {
    Sweep sweep = new Sweep(catalog, table);
    proposeOrphans(sweep, table, olderThanMillis, listing);
    // Loaded after the listing, so that it names whatever was committed meanwhile.
    Table current = catalog.load(table.name());
    if (!Objects.equals(current.metadata().uuid(), table.metadata().uuid())) {
      throw CleanupErrors.refused(table.name(), "it was dropped meanwhile");
    }
    sweep.spareFilesOf(current);
    return sweep;
  }

  void proposeOrphans(Sweep sweep, Table table, long olderThanMillis, Listing listing) {
    String prefix = Locations.join(Locations.normalize(table.metadata().location()), "");
    listing.forEach(
        file -> {
          String path = Locations.normalize(file.path());
          if (file.modifiedMillis() < olderThanMillis
              && path.startsWith(prefix)
              && !isHidden(path.substring(prefix.length()))
              && !catalog.keepsFile(file.path())) {
            sweep.propose(file.path(), FileKind.ORPHAN);
          }
        });
  }

  Sweep finish(Table table, Sweep sweep) {
    sweep.spareFilesOfOthers(() -> Neighbours.ofLive(catalog, table));
    if (!dryRun) {
      sweep.delete(threads);
    }
    return sweep;
  }

  static List<String> writtenFolders(Table table) {
    TableMetadata metadata = table.metadata();
    String folder = metadata.location();
    return Stream.of(
            Locations.join(folder, "data"),
            Locations.join(folder, "metadata"),
            FileLocations.dataFolder(folder, metadata.properties()),
            metadata.metadataFolder())
        .filter(each -> isWithin(folder, each))
        .distinct()
        .toList();
  }

  private static boolean isWithin(String folder, String other) {
    return Locations.same(folder, other) || Locations.isInside(folder, other);
  }

  private static boolean isHidden(String relativePath) {
    boolean mayBe =
        relativePath.startsWith(".")
            || relativePath.startsWith("_")
            || relativePath.contains("/.")
            || relativePath.contains("/_");
    return mayBe && HIDDEN.matcher(relativePath).find();
  }
}
