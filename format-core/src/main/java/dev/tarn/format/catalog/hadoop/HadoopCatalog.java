package dev.tarn.format.catalog.hadoop;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.MetadataFiles;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.NoViews;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tables in folders, with no service: a commit creates the next version file if it is absent. A
 * drop commits a {@link Tombstone}, and a new table of that name continues the numbering.
 */
public final class HadoopCatalog implements Catalog {
  private static final String TYPE = "hadoop";

  private final Storage storage;
  private final Warehouse warehouse;
  private final FolderNamespaces namespaces;

  public HadoopCatalog(String warehouseLocation, Storage storage) {
    this.storage = storage;
    this.warehouse = new Warehouse(storage, warehouseLocation);
    this.namespaces = new FolderNamespaces(warehouse);
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Namespaces namespaces() {
    return namespaces;
  }

  @Override
  public Views views() {
    return new NoViews("a catalog of type hadoop cannot hold views. Use one of type jdbc or rest");
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    namespaces.require(namespace);
    return warehouse.children(namespace).filter(warehouse::isLive).toList();
  }

  @Override
  public Optional<Table> find(TableName name) {
    return latest(name).filter(Version::isLive).map(version -> table(name, version));
  }

  @Override
  public boolean exists(TableName name) {
    return warehouse.isLive(name);
  }

  @Override
  public Table stageCreate(TableName name, TableDefinition definition) {
    checkFree(name);
    String folder =
        definition.location() == null
            ? warehouse.folder(name.parts())
            : Locations.absolute(definition.location());
    return new Table(name, definition.metadataIn(folder), null, storage);
  }

  @Override
  public List<Table> commit(List<TableCommit> commits) {
    if (commits.size() != 1) {
      throw CatalogErrors.unsupported(TYPE, "commit to several tables at once");
    }
    TableCommit commit = commits.get(0);
    Table base = commit.base();
    Version current = latest(base.name()).orElse(null);
    if (!isAt(base, current)) {
      throw CatalogErrors.lost(commits);
    }
    if (base.isStaged()) {
      namespaces.ensure(base.name().namespace());
    } else if (commit.changes().isEmpty()) {
      return List.of(base);
    }
    Table next = publish(commits, current, MetadataFiles.next(commit));
    MetadataFiles.discardSuperseded(this, base, next);
    return List.of(next);
  }

  @Override
  public boolean commitsSeveralTables() {
    return false;
  }

  @Override
  public Table register(TableName name, String metadataLocation) {
    return createFrom(name, MetadataFiles.registered(storage, metadataLocation));
  }

  @Override
  public void rename(TableName from, TableName to) {
    throw CatalogErrors.unsupported(TYPE, "rename %s, whose name is its folder".formatted(from));
  }

  @Override
  public Optional<DroppedTable> drop(TableName name) {
    while (true) {
      Version last = latest(name).filter(Version::isLive).orElse(null);
      if (last == null) {
        return Optional.empty();
      }
      Tombstone tombstone = new Tombstone(System.currentTimeMillis(), uuidOf(last));
      if (warehouse.versions(name).publish(last, tombstone.toBytes(), null).isPresent()) {
        return Optional.of(new DroppedTable(name, last.file(), tombstone.droppedAtMillis()));
      }
    }
  }

  @Override
  public List<DroppedTable> listDropped() {
    return warehouse.tableFolders(List.of()).stream()
        .flatMap(name -> droppedIn(name, warehouse.versions(name).list()).stream())
        .sorted(Comparator.comparingLong(DroppedTable::droppedAtMillis))
        .toList();
  }

  @Override
  public Table undrop(DroppedTable dropped) {
    VersionFiles versions = warehouse.versions(dropped.name());
    if (!droppedIn(dropped.name(), versions.list()).contains(dropped)) {
      throw CatalogErrors.notDropped(dropped);
    }
    TableMetadata last = loadDropped(dropped).metadata();
    try {
      return createFrom(dropped.name(), last.next(List.of(), dropped.metadataLocation()));
    } finally {
      yieldToPurge(dropped);
    }
  }

  /** A purge empties the last version and then looks for a live table; UNDROP does the reverse. */
  private void yieldToPurge(DroppedTable dropped) {
    if (isEmptied(dropped.metadataLocation())
        && find(dropped.name()).filter(live -> directlyFollows(live, dropped)).isPresent()) {
      drop(dropped.name()).ifPresent(this::forget);
      throw CatalogErrors.notDropped(dropped);
    }
  }

  private boolean isEmptied(String versionFile) {
    try {
      return storage.info(versionFile).lengthBytes() == 0;
    } catch (TarnException e) {
      return StorageErrors.isMissing(e);
    }
  }

  /** Later commits would have emptied the dropped version by themselves. */
  private static boolean directlyFollows(Table live, DroppedTable dropped) {
    return live.metadata().metadataLog().stream()
        .reduce((earlier, later) -> later)
        .filter(previous -> previous.metadataFile().equals(dropped.metadataLocation()))
        .isPresent();
  }

  @Override
  public boolean forget(DroppedTable dropped) {
    TableName name = dropped.name();
    VersionFiles versions = warehouse.versions(name);
    if (!droppedIn(name, versions.list()).contains(dropped)) {
      return false;
    }
    MetadataFiles.discardAll(this, dropped);
    versions.empty(dropped.metadataLocation());
    List<FileInfo> files = versions.list();
    if (!exists(name) && droppedIn(name, files).isEmpty()) {
      versions.deleteAll(files);
      TableFolders.prune(storage, warehouse.folder(name.parts()));
    }
    return true;
  }

  @Override
  public void discardMetadata(Table table, String metadataLocation) {
    if (VersionFiles.isVersion(metadataLocation)) {
      warehouse.versions(table.name()).empty(metadataLocation);
    } else {
      storage.delete(metadataLocation);
    }
  }

  @Override
  public boolean keepsFile(String path) {
    String name = Locations.fileName(path);
    return VersionFiles.isVersion(path)
        || name.equals(VersionFiles.HINT)
        || name.equals(FolderNamespaces.MARKER);
  }

  private Optional<Version> latest(TableName name) {
    return Warehouse.canHold(name.parts()) ? warehouse.versions(name).latest() : Optional.empty();
  }

  private Table table(TableName name, Version version) {
    return new Table(name, version.metadata(), version.file(), storage);
  }

  private void checkFree(TableName name) {
    Warehouse.checkStorable(name.parts());
    Optional<Version> latest = latest(name);
    if (latest.filter(Version::isLive).isPresent()) {
      throw CatalogErrors.tableExists(name);
    }
    if (latest.isEmpty() && namespaces.occupies(name.parts())) {
      throw CatalogErrors.invalidName(name.toString(), "that folder is a namespace's");
    }
  }

  private Table createFrom(TableName name, TableMetadata metadata) {
    checkFree(name);
    return commit(TableCommit.of(new Table(name, metadata, null, storage), List.of()));
  }

  private static boolean isAt(Table base, @Nullable Version current) {
    if (current == null || !current.isLive()) {
      return base.isStaged();
    }
    return current.file().equals(base.metadataLocation())
        && Objects.equals(current.metadata().uuid(), base.metadata().uuid());
  }

  private Table publish(List<TableCommit> commits, @Nullable Version base, TableMetadata next) {
    TableName name = commits.get(0).base().name();
    Optional<Version> published;
    try {
      published = warehouse.versions(name).publish(base, MetadataJson.toBytes(next), next);
    } catch (TarnException e) {
      throw e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN
          ? CatalogErrors.outcomeUnknown(commits, e)
          : e;
    }
    return table(name, published.orElseThrow(() -> CatalogErrors.lost(commits)));
  }

  /** A tombstone counts while the version before it is whole and its table has not come back. */
  private List<DroppedTable> droppedIn(TableName name, List<FileInfo> files) {
    Set<String> seenLater = new HashSet<>();
    latest(name).filter(Version::isLive).map(HadoopCatalog::uuidOf).ifPresent(seenLater::add);
    List<DroppedTable> dropped = new ArrayList<>();
    for (int i = files.size() - 1; i > 0; i--) {
      FileInfo last = files.get(i - 1);
      tombstoneIn(files.get(i))
          .filter(found -> found.tableUuid() == null || seenLater.add(found.tableUuid()))
          .filter(found -> last.lengthBytes() > 0)
          .ifPresent(
              found ->
                  dropped.add(0, new DroppedTable(name, last.path(), found.droppedAtMillis())));
    }
    return dropped;
  }

  private Optional<Tombstone> tombstoneIn(FileInfo file) {
    return file.lengthBytes() == 0 || file.lengthBytes() > Tombstone.MAX_BYTES
        ? Optional.empty()
        : storage.readIfPresent(file.path()).flatMap(Tombstone::parse);
  }

  /** A table whose metadata is damaged can still be dropped. */
  private static @Nullable String uuidOf(Version version) {
    try {
      // Early version 1 tables have none, but only one table in a folder can be that old.
      return Objects.requireNonNullElse(version.metadata().uuid(), "none");
    } catch (TarnException e) {
      return null;
    }
  }
}
