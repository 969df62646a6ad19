package dev.tarn.format.catalog.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.Namespaces;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A namespace is a folder that is not a table's. A small file in it holds its properties, or says
 * that it was dropped and remains only for the files of its dropped tables.
 */
final class FolderNamespaces implements Namespaces {
  static final String MARKER = ".tarn-namespace.json";

  private final Warehouse warehouse;
  private final Storage storage;

  FolderNamespaces(Warehouse warehouse) {
    this.warehouse = warehouse;
    this.storage = warehouse.storage();
  }

  @Override
  public List<List<String>> list(List<String> parent) {
    require(parent);
    return warehouse.children(parent).map(TableName::parts).filter(this::exists).toList();
  }

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    if (!Warehouse.canHold(namespace)) {
      return Optional.empty();
    }
    Optional<JsonNode> marker = readMarker(namespace);
    if (marker.isPresent() && marker.get().has("properties")) {
      return Optional.of(Json.strings(marker.get(), "properties"));
    }
    String folder = warehouse.folder(namespace);
    if (!storage.exists(folder) || !storage.info(folder).isFolder()) {
      return Optional.empty();
    }
    // Tables have these folders, also before their first commit.
    boolean doubtful =
        marker.isPresent()
            || warehouse.children(namespace).anyMatch(child -> child.name().matches("(meta)?data"));
    return !doubtful || holdsTables(namespace) ? Optional.of(Map.of()) : Optional.empty();
  }

  @Override
  public void create(List<String> namespace, Map<String, String> properties) {
    Warehouse.checkStorable(namespace);
    if (exists(namespace)) {
      throw CatalogErrors.namespaceExists(namespace);
    }
    createMissing(namespace, properties);
  }

  /** Creates the namespace of a new table if need be. */
  void ensure(List<String> namespace) {
    if (!exists(namespace)) {
      createMissing(namespace, Map.of());
    }
  }

  /** Whether the folder is a namespace's for certain, and not what an unfinished table left. */
  boolean occupies(List<String> levels) {
    return readMarker(levels).filter(marker -> marker.has("properties")).isPresent()
        || holdsTables(levels);
  }

  @Override
  public void update(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    Map<String, String> properties = new TreeMap<>(properties(namespace));
    removals.forEach(properties::remove);
    properties.putAll(updates);
    storage.overwrite(markerOf(namespace), markerWith(properties));
  }

  @Override
  public boolean drop(List<String> namespace) {
    if (find(namespace).isEmpty()) {
      return false;
    }
    if (holdsTables(namespace) || !list(namespace).isEmpty()) {
      throw CatalogErrors.namespaceNotEmpty(namespace);
    }
    String folder = warehouse.folder(namespace);
    storage.delete(markerOf(namespace));
    TableFolders.prune(storage, folder);
    if (storage.exists(folder)) {
      storage.overwrite(markerOf(namespace), "{\"dropped\":true}".getBytes(UTF_8));
    }
    return true;
  }

  private void createMissing(List<String> namespace, Map<String, String> properties) {
    List<String> parent = namespace.subList(0, namespace.size() - 1);
    TableName asTable = new TableName(parent, namespace.get(parent.size()));
    if (warehouse.versions(asTable).latest().isPresent()) {
      throw CatalogErrors.invalidName(asTable.toString(), "that folder is a table's");
    }
    ensure(parent);
    if (!storage.createIfAbsent(markerOf(namespace), markerWith(properties))) {
      storage.overwrite(markerOf(namespace), markerWith(properties));
    }
  }

  private boolean holdsTables(List<String> namespace) {
    return warehouse.tableFolders(namespace).stream().anyMatch(warehouse::isLive);
  }

  private Optional<JsonNode> readMarker(List<String> namespace) {
    return storage
        .readIfPresent(markerOf(namespace))
        .map(content -> Json.parse(new String(content, UTF_8)));
  }

  private String markerOf(List<String> namespace) {
    return Locations.join(warehouse.folder(namespace), MARKER);
  }

  private static byte[] markerWith(Map<String, String> properties) {
    return Json.toBytes(
        out -> {
          out.writeStartObject();
          Json.writeStrings(out, "properties", properties);
          out.writeEndObject();
        });
  }
}
