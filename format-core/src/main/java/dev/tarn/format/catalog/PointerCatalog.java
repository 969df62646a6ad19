package dev.tarn.format.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.MetadataLogEntry;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.MetadataFileProperties;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that stores the name of each table's current metadata file. A commit writes the next
 * file under a unique name, and then moves the pointer if nobody else has.
 */
public abstract class PointerCatalog implements Catalog {
  private static final int MAX_CACHED_VERSIONS = 2000;

  /** Past this, writing the history again costs more than compressing what is new. */
  private static final int MAX_SNAPSHOTS_UNCOMPRESSED = 256;

  private final Storage storage;
  private final Cache<String, TableMetadata> parsed =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_CACHED_VERSIONS)
          .softValues()
          .build();

  protected PointerCatalog(Storage storage) {
    this.storage = storage;
  }

  /**
   * One pointer's move.
   *
   * @param from null to create the table; equal to the target to assert that it has not moved
   */
  public record Swap(@Nullable String from, Table to) {
    /** Whether the pointer gets a new value. */
    public boolean moves() {
      return !to.metadataFile().equals(from);
    }
  }

  /** The table's current metadata file. */
  protected abstract Optional<String> pointer(TableName name);

  /**
   * Makes all the swaps, or returns false because a pointer is not at its {@code from}. Fails with
   * {@code COMMIT_OUTCOME_UNKNOWN} unless it is certain that nothing changed.
   */
  protected abstract boolean swap(List<Swap> swaps);

  /** The folder in which a new table gets its own. Refuses a name that the catalog cannot hold. */
  protected abstract String parentFolder(TableName name);

  /** Takes the table off the list of dropped ones, and tells whether it was there. */
  protected abstract boolean unlist(DroppedTable dropped);

  @Override
  public final Storage storage() {
    return storage;
  }

  @Override
  public final boolean exists(TableName name) {
    return pointer(name).isPresent();
  }

  @Override
  public final Optional<Table> find(TableName name) {
    Optional<String> location = pointer(name);
    while (true) {
      try {
        return location.map(file -> tableAt(name, file));
      } catch (TarnException e) {
        // Later commits may have removed the file since the pointer was read.
        Optional<String> newer = StorageErrors.isMissing(e) ? pointer(name) : location;
        if (newer.equals(location)) {
          throw e;
        }
        location = newer;
      }
    }
  }

  @Override
  public final Table stageCreate(TableName name, TableDefinition definition) {
    String parent = parentFolder(name);
    if (exists(name)) {
      throw CatalogErrors.tableExists(name);
    }
    String folder =
        definition.location() == null
            ? TableFolders.unused(storage, parent, name.name())
            : Locations.absolute(definition.location());
    return new Table(name, definition.metadataIn(folder), null, storage);
  }

  @Override
  public final Table register(TableName name, String metadataLocation) {
    parentFolder(name);
    TableMetadata metadata = MetadataFiles.registered(storage, metadataLocation);
    return commit(TableCommit.of(new Table(name, metadata, null, storage), List.of()));
  }

  @Override
  public final List<Table> commit(List<TableCommit> commits) {
    List<Swap> swaps = new ArrayList<>();
    try {
      for (TableCommit commit : commits) {
        swaps.add(new Swap(commit.base().metadataLocation(), writeNext(commit)));
      }
      if (!swapAndFindOut(swaps, commits)) {
        throw CatalogErrors.lost(commits);
      }
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        swaps.stream().filter(Swap::moves).forEach(swap -> abandon(swap.to(), e));
      }
      throw e;
    }
    for (TableCommit commit : commits) {
      evictPredecessor(commit.base().metadata());
    }
    for (int i = 0; i < commits.size(); i++) {
      MetadataFiles.discardSuperseded(this, commits.get(i).base(), swaps.get(i).to());
    }
    return swaps.stream().map(Swap::to).toList();
  }

  @Override
  public final Table loadDropped(DroppedTable dropped) {
    return tableAt(dropped.name(), dropped.metadataLocation());
  }

  @Override
  public final boolean forget(DroppedTable dropped) {
    boolean listed = unlist(dropped);
    if (listed) {
      MetadataFiles.discardAll(this, dropped);
    }
    return listed;
  }

  @Override
  public final void discardMetadata(Table table, String metadataLocation) {
    parsed.invalidate(metadataLocation);
    storage.delete(metadataLocation);
  }

  protected final Table tableAt(TableName name, String location) {
    TableMetadata metadata = parsed.getIfPresent(location);
    if (metadata == null) {
      metadata = MetadataFiles.read(storage, location);
      metadata.metadataLog().forEach(entry -> parsed.invalidate(entry.metadataFile()));
      parsed.put(location, metadata);
    }
    return new Table(name, metadata, location, storage);
  }

  /** The base itself stays cached, for readers that looked the pointer up just before it moved. */
  private void evictPredecessor(TableMetadata base) {
    List<MetadataLogEntry> log = base.metadataLog();
    if (!log.isEmpty()) {
      parsed.invalidate(log.get(log.size() - 1).metadataFile());
    }
  }

  private Table writeNext(TableCommit commit) {
    Table base = commit.base();
    if (commit.changes().isEmpty() && !base.isStaged()) {
      return base;
    }
    TableMetadata next = MetadataFiles.next(commit);
    boolean gzip =
        MetadataFileProperties.COMPRESSION
            .findIn(next.properties())
            .map(codec -> codec == MetadataFileProperties.Codec.GZIP)
            .orElse(next.snapshots().size() > MAX_SNAPSHOTS_UNCOMPRESSED);
    long version = base.isStaged() ? 0 : MetadataFiles.versionOf(base.metadataFile()) + 1;
    String location =
        MetadataFiles.uniqueName(
            next.metadataFolder(), version, gzip ? ".gz.metadata.json" : ".metadata.json");
    storage.write(location, gzip ? MetadataJson.toGzip(next) : MetadataJson.toBytes(next));
    parsed.put(location, next);
    return new Table(base.name(), next, location, storage);
  }

  private void abandon(Table unpublished, TarnException failure) {
    try {
      discardMetadata(unpublished, unpublished.metadataFile());
    } catch (TarnException e) {
      failure.addSuppressed(e);
    }
  }

  private boolean swapAndFindOut(List<Swap> swaps, List<TableCommit> commits) {
    try {
      return swap(swaps);
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        throw e;
      }
      try {
        // Reading alone cannot rule out a request that is still on its way. Swapping again can:
        // it is conditional, so only one of the two takes effect.
        return hasLanded(swaps) || swap(swaps) || landedOrLost(swaps, e);
      } catch (TarnException again) {
        throw CatalogErrors.outcomeUnknown(commits, e);
      }
    }
  }

  private boolean hasLanded(List<Swap> swaps) {
    return swaps.stream()
        .filter(Swap::moves)
        .anyMatch(swap -> isInHistory(swap.to().name(), swap.to().metadataFile()));
  }

  /** Decides once a pointer has moved. The log is short, so it may no longer tell who moved it. */
  private boolean landedOrLost(List<Swap> swaps, TarnException unknown) {
    if (hasLanded(swaps)) {
      return true;
    }
    for (Swap swap : swaps) {
      if (swap.from() == null || !isInHistory(swap.to().name(), swap.from())) {
        throw unknown;
      }
    }
    return false;
  }

  private boolean isInHistory(TableName name, String location) {
    return find(name)
        .filter(
            current ->
                current.metadataFile().equals(location)
                    || current.metadata().metadataLog().stream()
                        .anyMatch(entry -> entry.metadataFile().equals(location)))
        .isPresent();
  }
}
