package dev.tarn.format.transaction;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A catalog's listings, with everything that would define, drop or clean up refused. */
abstract class RowsOnlyCatalog implements Catalog {
  private final Catalog catalog;

  RowsOnlyCatalog(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public Storage storage() {
    return catalog.storage();
  }

  @Override
  public Namespaces namespaces() {
    return readOnly(Namespaces.class, catalog.namespaces(), "create, alter or drop a namespace");
  }

  @Override
  public Views views() {
    return readOnly(Views.class, catalog.views(), "create, alter or drop a view");
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    return catalog.listTables(namespace);
  }

  @Override
  public boolean exists(TableName name) {
    return catalog.exists(name);
  }

  @Override
  public boolean commitsSeveralTables() {
    return catalog.commitsSeveralTables();
  }

  @Override
  public List<DroppedTable> listDropped() {
    return catalog.listDropped();
  }

  @Override
  public Table loadDropped(DroppedTable dropped) {
    return catalog.loadDropped(dropped);
  }

  @Override
  public boolean keepsFile(String path) {
    return catalog.keepsFile(path);
  }

  @Override
  public Table stageCreate(TableName name, TableDefinition definition) {
    throw TransactionErrors.notInside("create " + name);
  }

  @Override
  public Table register(TableName name, String metadataLocation) {
    throw TransactionErrors.notInside("register " + name);
  }

  @Override
  public void rename(TableName from, TableName to) {
    throw TransactionErrors.notInside("rename " + from);
  }

  @Override
  public Optional<DroppedTable> drop(TableName name) {
    throw TransactionErrors.notInside("drop " + name);
  }

  @Override
  public Table undrop(DroppedTable dropped) {
    throw TransactionErrors.notInside("bring back " + dropped.name());
  }

  @Override
  public boolean forget(DroppedTable dropped) {
    throw TransactionErrors.notInside("purge " + dropped.name());
  }

  @Override
  public void discardMetadata(Table table, String metadataLocation) {
    throw TransactionErrors.notInside("clean up " + table.name());
  }

  /**
   * Lets only look-ups through, so that a method which is added later is refused until it is
   * listed.
   */
  private static <T> T readOnly(Class<T> type, T target, String refused) {
    Set<String> lookUps =
        Set.of("list", "listRecursively", "find", "exists", "properties", "toString");
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (!lookUps.contains(method.getName())) {
                throw TransactionErrors.notInside(refused);
              }
              try {
                return method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
