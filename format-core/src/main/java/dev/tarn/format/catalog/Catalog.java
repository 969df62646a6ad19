package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Names tables and publishes their versions. Thread-safe; {@code Catalogs.open} makes one.
 *
 * <p>A failure is a {@code TarnException}, whose code tells a missing or existing table or
 * namespace from a broken catalog.
 */
public interface Catalog extends AutoCloseable {

  /** Storage under the catalog's own settings, for files that belong to no table yet. */
  Storage storage();

  Namespaces namespaces();

  Views views();

  /** The tables directly in a namespace, which must exist. */
  List<TableName> listTables(List<String> namespace);

  /** Every table of the catalog. */
  default List<TableName> listAllTables() {
    return namespaces().listRecursively(List.of()).stream()
        .flatMap(namespace -> listTables(namespace).stream())
        .toList();
  }

  /** The table's current version. Cheap: it looks the pointer up, and parses only what is new. */
  Optional<Table> find(TableName name);

  /** The table's current version, or a failure with {@code TABLE_NOT_FOUND}. */
  default Table load(TableName name) {
    return find(name).orElseThrow(() -> CatalogErrors.noSuchTable(name));
  }

  /** Whether the name is a table's, even one whose metadata cannot be read. */
  boolean exists(TableName name);

  /**
   * Chooses a folder for a new table, which can then be written to. It exists only once it has been
   * the base of a commit. Fails, now or then, with {@code TABLE_EXISTS}.
   */
  Table stageCreate(TableName name, TableDefinition definition);

  /** Creates an empty table. */
  default Table create(TableName name, TableDefinition definition) {
    return commit(TableCommit.of(stageCreate(name, definition), List.of()));
  }

  /**
   * Publishes all the commits, durably, or none, and returns the new versions in the same order.
   *
   * <p>{@code COMMIT_RACE_LOST} asks for another try on a newer base. After {@code
   * COMMIT_OUTCOME_UNKNOWN} the commits may have landed; after any other code they have not.
   */
  List<Table> commit(List<TableCommit> commits);

  /** Publishes a commit to one table. */
  default Table commit(TableCommit commit) {
    return commit(List.of(commit)).get(0);
  }

  /** A look-up of every table as it is at this one moment, if the catalog can tell that. */
  default Optional<Function<TableName, Optional<Table>>> freeze() {
    return Optional.empty();
  }

  /** Whether this is a transaction's view of a catalog, whose commits nobody else sees yet. */
  default boolean isProvisional() {
    return false;
  }

  /** Whether one commit may span several tables. */
  boolean commitsSeveralTables();

  /**
   * Adds a table that starts from another's metadata file. It gets {@code gc.enabled=false}, since
   * its files may still be in use there.
   */
  Table register(TableName name, String metadataLocation);

  void rename(TableName from, TableName to);

  /** Frees the table's name and keeps all its files. Returns nothing if there was no such table. */
  Optional<DroppedTable> drop(TableName name);

  /** The tables that were dropped and not forgotten since, oldest drop first. */
  List<DroppedTable> listDropped();

  /** A dropped table's last version, to read or clean up. */
  default Table loadDropped(DroppedTable dropped) {
    String file = dropped.metadataLocation();
    return new Table(dropped.name(), MetadataFiles.read(storage(), file), file, storage());
  }

  /** Brings a dropped table back under its name, or fails with {@code TABLE_EXISTS}. */
  Table undrop(DroppedTable dropped);

  /**
   * Makes it impossible to bring the table back, and removes its metadata files. Returns false, and
   * does nothing, if the table is not among the dropped ones.
   */
  boolean forget(DroppedTable dropped);

  /**
   * Removes a superseded metadata file of the table. Cleanup must never delete one itself: some
   * catalogs need the name to stay taken.
   */
  void discardMetadata(Table table, String metadataLocation);

  /** Whether the catalog itself keeps this file, so that it is never an orphan. */
  default boolean keepsFile(String path) {
    return false;
  }

  /** Gives up the catalog's connections, if it holds any. */
  @Override
  default void close() {}
}
