package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.DropLedger;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.MetadataFiles;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.NoViews;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.TableDefinition;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionJson;
import dev.tarn.format.schema.Json;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.settings.MetadataProperties;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A catalog on a server that speaks Iceberg's REST protocol, and writes the metadata itself. */
public final class RestCatalog implements Catalog {
  private static final String TABLES = "tables";

  private final RestClient client;
  private final List<String> endpoints;
  private final Storage storage;
  private final LoadedTables loaded;
  private final Entities tables;
  private final DropLedger ledger;

  /** Connects, and takes the server's defaults and overrides for the options. */
  public RestCatalog(Map<String, String> userOptions, Map<String, String> hadoopSettings) {
    JsonNode configuration = new RestClient(userOptions).fetchConfiguration();
    Map<String, String> options = new TreeMap<>(Json.strings(configuration, "defaults"));
    options.putAll(userOptions);
    options.putAll(Json.strings(configuration, "overrides"));
    TableStorages storages = new TableStorages(options, hadoopSettings);
    this.client = new RestClient(options);
    this.endpoints = Json.list(configuration, "endpoints", JsonNode::asText);
    this.storage = storages.ofCatalog();
    this.loaded = new LoadedTables(client, storages, options);
    this.tables = new Entities(client, TABLES);
    this.ledger = new DropLedger(new RestNamespaces(client));
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Namespaces namespaces() {
    return ledger;
  }

  @Override
  public Views views() {
    return offers("/views") ? new RestViews(client) : new NoViews("the REST server offers none");
  }

  @Override
  public List<TableName> listTables(List<String> namespace) {
    return tables.list(namespace);
  }

  @Override
  public Optional<Table> find(TableName name) {
    return loaded.find(name);
  }

  @Override
  public boolean exists(TableName name) {
    return !name.namespace().isEmpty() && client.get(client.path(name, TABLES)).wasFound();
  }

  @Override
  public Table stageCreate(TableName name, TableDefinition definition) {
    Table staged = loaded.read(name, postDefinition(name, definition, true));
    return new Table(name, staged.metadata(), null, staged.storage());
  }

  @Override
  public Table create(TableName name, TableDefinition definition) {
    return loaded.read(name, postDefinition(name, definition, false));
  }

  @Override
  public List<Table> commit(List<TableCommit> commits) {
    if (commits.size() > 1 && !commitsSeveralTables()) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED, "This REST server cannot commit to several tables at once.");
    }
    return new RestCommits(client, loaded, commits).publish();
  }

  /** A server that lists no endpoints has the protocol's first set, which includes this one. */
  @Override
  public boolean commitsSeveralTables() {
    return endpoints.isEmpty() || offers("/transactions/commit");
  }

  @Override
  public Table register(TableName name, String metadataLocation) {
    Table registered = point(name, metadataLocation);
    try {
      return commit(TableCommit.of(registered, List.of(MetadataFiles.DISOWN_FILES)));
    } catch (TarnException e) {
      // Left as it is, its cleanup would delete files that the other table uses.
      remove(name);
      throw e;
    }
  }

  @Override
  public void rename(TableName from, TableName to) {
    if (!tables.rename(from, to)) {
      throw CatalogErrors.noSuchTable(from);
    }
  }

  @Override
  public Optional<DroppedTable> drop(TableName name) {
    return ledger.drop(
        name, () -> pointer(name), file -> remove(name) ? Optional.of(file) : Optional.empty());
  }

  @Override
  public List<DroppedTable> listDropped() {
    return ledger.entries();
  }

  @Override
  public Table undrop(DroppedTable dropped) {
    return ledger.restore(dropped, () -> point(dropped.name(), dropped.metadataLocation()));
  }

  @Override
  public boolean forget(DroppedTable dropped) {
    boolean listed = ledger.remove(dropped);
    if (listed) {
      MetadataFiles.discardAll(this, dropped);
    }
    return listed;
  }

  @Override
  public void discardMetadata(Table table, String metadataLocation) {
    table.storage().delete(metadataLocation);
  }

  private boolean offers(String pathEnd) {
    return endpoints.stream().anyMatch(endpoint -> endpoint.endsWith(pathEnd));
  }

  private Table point(TableName name, String metadataLocation) {
    Json.Body fields = out -> out.writeStringField("metadata-location", metadataLocation);
    try {
      return loaded.read(name, tables.create(name, "register", fields).json());
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        throw e;
      }
      return find(name)
          .filter(table -> table.metadataFile().equals(metadataLocation))
          .orElseThrow(() -> e);
    }
  }

  private Optional<String> pointer(TableName name) {
    return find(name).map(Table::metadataFile);
  }

  private boolean remove(TableName name) {
    return client.delete(client.path(name, TABLES) + "?purgeRequested=false").wasFound();
  }

  private JsonNode postDefinition(TableName name, TableDefinition definition, boolean staged) {
    Map<String, String> properties = new TreeMap<>(definition.properties());
    properties.put(
        MetadataProperties.FORMAT_VERSION.name(), String.valueOf(definition.formatVersion()));
    Json.Body fields =
        out -> {
          Json.writeIfPresent(out, "location", definition.location());
          out.writeFieldName("schema");
          SchemaJson.write(out, definition.schema());
          out.writeFieldName("partition-spec");
          PartitionJson.writeSpec(out, definition.spec());
          out.writeFieldName("write-order");
          PartitionJson.writeSortOrder(out, definition.sortOrder());
          out.writeBooleanField("stage-create", staged);
          Json.writeStrings(out, "properties", properties);
        };
    return tables.create(name, TABLES, fields).json();
  }
}
