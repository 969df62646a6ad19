package dev.tarn.format.catalog.hive;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.DropLedger;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.NameLength;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.NoViews;
import dev.tarn.format.catalog.PointerCatalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.CatalogOptions;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Pointers in a Hive metastore, where Iceberg's HiveCatalog keeps them, beside other tables. */
public final class HiveCatalog extends PointerCatalog {
  private static final String TYPE = "hive";

  private final Metastore metastore;
  private final HiveTables tables;
  private final DropLedger ledger;

  /** Connects to the option {@code uri}, or else to the metastore of Hadoop's settings. */
  public HiveCatalog(Map<String, String> options, Map<String, String> hadoopSettings) {
    super(Storage.withHadoopSettings(hadoopSettings));
    Map<String, String> settings = new HashMap<>(hadoopSettings);
    CatalogOptions.URI.findIn(options).ifPresent(uri -> settings.put("hive.metastore.uris", uri));
    String warehouse =
        CatalogOptions.WAREHOUSE.findIn(options).map(Locations::absolute).orElse(null);
    this.metastore = new Metastore(settings);
    this.tables = new HiveTables(metastore);
    this.ledger = new DropLedger(new HiveNamespaces(metastore, warehouse));
  }

  @Override
  public Namespaces namespaces() {
    return ledger;
  }

  @Override
  public Views views() {
    return new NoViews(
        "a catalog of type hive holds no Iceberg views. Create it in spark_catalog instead");
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    ledger.require(namespace);
    return namespace.isEmpty() ? List.of() : tables.list(namespace.get(0));
  }

  @Override
  public boolean commitsSeveralTables() {
    return false;
  }

  @Override
  public void rename(TableName from, TableName to) {
    parentFolder(to);
    tables.rename(from, to);
  }

  @Override
  public Optional<DroppedTable> drop(TableName name) {
    // Listed as the metastore spells it, so that all drops of one table are found together.
    TableName stored =
        TableName.of(
            name.parts().stream()
                .map(part -> part.toLowerCase(Locale.ROOT))
                .toArray(String[]::new));
    return ledger.drop(stored, () -> pointer(name), file -> tables.drop(name));
  }

  @Override
  public List<DroppedTable> listDropped() {
    return ledger.entries();
  }

  @Override
  public Table undrop(DroppedTable dropped) {
    return ledger.restore(
        dropped,
        () -> {
          Table table = loadDropped(dropped);
          if (!tables.swap(new Swap(null, table))) {
            throw CatalogErrors.tableExists(dropped.name());
          }
          return table;
        });
  }

  @Override
  public void close() {
    metastore.close();
  }

  @Override
  protected Optional<String> pointer(TableName name) {
    return tables.pointer(name);
  }

  @Override
  protected boolean swap(List<Swap> swaps) {
    if (swaps.size() != 1) {
      throw CatalogErrors.unsupported(TYPE, "commit to several tables at once");
    }
    return tables.swap(swaps.get(0));
  }

  @Override
  protected String parentFolder(TableName name) {
    NameLength.check(name.name());
    if (!name.name().matches("\\w+")) {
      throw CatalogErrors.invalidName(name.name(), HiveNamespaces.NAME_RULE);
    }
    return Objects.requireNonNull(ledger.properties(name.namespace()).get(HiveNamespaces.LOCATION));
  }

  @Override
  protected boolean unlist(DroppedTable dropped) {
    return ledger.remove(dropped);
  }
}
