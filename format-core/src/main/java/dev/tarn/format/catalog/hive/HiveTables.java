package dev.tarn.format.catalog.hive;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.PointerCatalog.Swap;
import dev.tarn.format.metadata.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Reads and moves the pointers of a metastore's Iceberg tables, and leaves its others alone. */
record HiveTables(Metastore metastore) {

  Optional<String> pointer(TableName name) {
    return entry(name).flatMap(HiveEntries::pointerOf);
  }

  List<TableName> list(String database) {
    return metastore
        .read(client -> client.getTableObjectsByName(database, client.getAllTables(database)))
        .stream()
        .filter(entry -> HiveEntries.pointerOf(entry).isPresent())
        .map(Table::getTableName)
        .sorted()
        .map(table -> TableName.of(database, table))
        .toList();
  }

  boolean swap(Swap swap) {
    TableName name = swap.to().name();
    String from = swap.from();
    if (from == null) {
      return create(HiveEntries.point(HiveEntries.create(name), swap));
    }
    return HiveLock.holding(
        metastore,
        name,
        () -> {
          Optional<Table> entry =
              entry(name).filter(found -> HiveEntries.pointerOf(found).equals(Optional.of(from)));
          if (entry.isPresent() && swap.moves()) {
            move(entry.get(), swap, from);
          }
          return entry.isPresent();
        });
  }

  void rename(TableName from, TableName to) {
    if (pointer(from).isEmpty()) {
      throw CatalogErrors.noSuchTable(from);
    }
    if (entry(to).isPresent()) {
      throw CatalogErrors.tableExists(to);
    }
    HiveLock.holding(
        metastore,
        from,
        () -> {
          Table entry = entry(from).orElseThrow(() -> CatalogErrors.noSuchTable(from));
          entry.setDbName(to.namespace().get(0));
          entry.setTableName(to.name());
          return alter(from, entry, HiveEntries.pointerOf(entry).orElseThrow());
        });
  }

  /** Drops the table, and returns its last metadata file. */
  Optional<String> drop(TableName name) {
    return HiveLock.holding(metastore, name, () -> pointer(name).map(file -> remove(name, file)));
  }

  private void move(Table current, Swap swap, String from) {
    Table next = HiveEntries.point(current.deepCopy(), swap);
    if (!HiveEntries.keepsColumnTypes(current, next)) {
      // The metastore compares types by position, and would refuse most dropped or moved columns.
      current.getSd().setCols(List.of());
      alter(swap.to().name(), current, from);
    }
    alter(swap.to().name(), next, from);
  }

  private String remove(TableName name, String file) {
    return metastore.change(
        client -> {
          client.dropTable(
              name.namespace().get(0),
              name.name(),
              /* deleteData= */ false,
              /* ignoreUnknownTab= */ true);
          return file;
        });
  }

  private boolean create(Table entry) {
    return metastore.change(
        client -> {
          try {
            client.createTable(entry);
            return true;
          } catch (AlreadyExistsException e) {
            return false;
          }
        });
  }

  /** Metastores from 2.3.10 and 4.0 on also check the pointer themselves, in one transaction. */
  private Table alter(TableName name, Table entry, String expectedPointer) {
    EnvironmentContext context =
        new EnvironmentContext(
            Map.of(
                "DO_NOT_UPDATE_STATS",
                "true",
                "expected_parameter_key",
                HiveEntries.POINTER,
                "expected_parameter_value",
                expectedPointer));
    return metastore.change(
        client -> {
          client.alter_table_with_environmentContext(
              name.namespace().get(0), name.name(), entry, context);
          return entry;
        });
  }

  private Optional<Table> entry(TableName name) {
    if (name.namespace().size() != 1) {
      return Optional.empty();
    }
    return metastore.read(
        client -> {
          try {
            return Optional.of(client.getTable(name.namespace().get(0), name.name()));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }
}
