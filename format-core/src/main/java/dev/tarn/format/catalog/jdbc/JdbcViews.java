package dev.tarn.format.catalog.jdbc;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.MetadataFiles;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.catalog.View;
import dev.tarn.format.catalog.Views;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.metadata.ViewJson;
import dev.tarn.format.metadata.ViewMetadata;
import dev.tarn.format.metadata.ViewVersion;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Views, whose pointers lie among those of the tables. */
record JdbcViews(Database database, PointerRows rows, JdbcNamespaces namespaces, Storage storage)
    implements Views {

  @Override
  public List<TableName> list(List<String> namespace) {
    namespaces.require(namespace);
    return database.run(sql -> rows.list(sql, namespace));
  }

  @Override
  public Optional<View> find(TableName name) {
    return pointer(name).map(file -> new View(name, ViewJson.read(storage.read(file), file), file));
  }

  @Override
  public View create(
      TableName name, Schema schema, ViewVersion version, Map<String, String> properties) {
    String folder = TableFolders.unused(storage, namespaces.folderFor(name), name.name());
    namespaces.ensure(name.namespace());
    View view = write(name, ViewMetadata.create(folder, schema, version, properties), 0);
    if (!database.transact(sql -> rows.insert(sql, name, view.metadataLocation()))) {
      remove(view.metadataLocation());
      throw CatalogErrors.tableExists(name);
    }
    return view;
  }

  @Override
  public View replace(View base, ViewMetadata next) {
    String from = base.metadataLocation();
    View view = write(base.name(), next, MetadataFiles.versionOf(from) + 1);
    if (!database.transact(sql -> rows.move(sql, base.name(), from, view.metadataLocation()))) {
      remove(view.metadataLocation());
      throw CatalogErrors.lostRace(base.name().toString());
    }
    return view;
  }

  @Override
  public void rename(TableName from, TableName to) {
    CatalogSchema.checkStorable(to);
    namespaces.require(to.namespace());
    if (from.equals(to) || !database.transact(sql -> rows.rename(sql, from, to))) {
      throw pointer(from).isPresent()
          ? CatalogErrors.tableExists(to)
          : CatalogErrors.noSuchView(from);
    }
  }

  @Override
  public boolean drop(TableName name) {
    while (true) {
      Optional<String> file = pointer(name);
      if (file.isEmpty() || database.transact(sql -> rows.delete(sql, name, file.get()))) {
        file.ifPresent(this::remove);
        return file.isPresent();
      }
    }
  }

  private Optional<String> pointer(TableName name) {
    return database.run(sql -> rows.find(sql, name));
  }

  private View write(TableName name, ViewMetadata metadata, long version) {
    String folder = Locations.join(metadata.location(), "metadata");
    String file = MetadataFiles.uniqueName(folder, version, ".metadata.json");
    storage.write(file, ViewJson.toBytes(metadata));
    return new View(name, metadata, file);
  }

  private void remove(String file) {
    storage.delete(file);
    TableFolders.prune(storage, Locations.parent(Locations.parent(file)));
  }
}
