package dev.tarn.format.catalog.folder;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.NoViews;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Optional;

/** {@link FolderTables} as a read-only catalog, in which a table's name is its folder. */
public record FolderCatalog(Storage storage) implements Catalog {

  static TarnException readOnly() {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        """
        A table that is opened by its folder is read-only, because its catalog would not see the \
        change. Use its name in a catalog, or give it one with register_table.\
        """);
  }

  @Override
  public Optional<Table> find(TableName name) {
    return name.namespace().isEmpty()
        ? Optional.of(FolderTables.open(storage, name.name()))
        : Optional.empty();
  }

  @Override
  public boolean exists(TableName name) {
    return find(name).isPresent();
  }

  @Override
  public Views views() {
    return new NoViews("a folder holds none");
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    return List.of();
  }

  @Override
  public List<DroppedTable> listDropped() {
    return List.of();
  }

  @Override
  public boolean commitsSeveralTables() {
    return false;
  }

  @Override
  public boolean keepsFile(String path) {
    return true;
  }

  @Override
  public Namespaces namespaces() {
    throw readOnly();
  }

  @Override
  public Table stageCreate(TableName name, TableDefinition definition) {
    throw readOnly();
  }

  @Override
  public List<Table> commit(List<TableCommit> commits) {
    throw readOnly();
  }

  @Override
  public Table register(TableName name, String metadataLocation) {
    throw readOnly();
  }

  @Override
  public void rename(TableName from, TableName to) {
    throw readOnly();
  }

  @Override
  public Optional<DroppedTable> drop(TableName name) {
    throw readOnly();
  }

  @Override
  public Table loadDropped(DroppedTable dropped) {
    throw readOnly();
  }

  @Override
  public Table undrop(DroppedTable dropped) {
    throw readOnly();
  }

  @Override
  public boolean forget(DroppedTable dropped) {
    throw readOnly();
  }

  @Override
  public void discardMetadata(Table table, String metadataLocation) {
    throw readOnly();
  }
}
