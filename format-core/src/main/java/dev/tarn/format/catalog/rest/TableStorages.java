package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.schema.Json;
import dev.tarn.format.storage.S3Options;
import dev.tarn.format.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Gives each table the storage that the server's reply describes. */
final class TableStorages {
  private final Map<String, String> options;
  private final Map<String, String> hadoopSettings;

  TableStorages(Map<String, String> options, Map<String, String> hadoopSettings) {
    this.options = options;
    this.hadoopSettings = new HashMap<>(hadoopSettings);
    this.hadoopSettings.putAll(S3Options.toHadoop(options));
  }

  /** Storage under the catalog's own settings, with no table's credentials. */
  Storage ofCatalog() {
    return Storage.withHadoopSettings(hadoopSettings);
  }

  Storage of(String tablePath, JsonNode result) {
    Grants grants = Grants.in(result);
    Map<String, String> config = new TreeMap<>(Json.strings(result, "config"));
    // Keys change with every reply, and must not make each a client of its own.
    config.keySet().removeIf(Grants::isKey);
    Map<String, String> settings = new HashMap<>(hadoopSettings);
    settings.putAll(S3Options.toHadoop(config));
    return grants.isEmpty()
        ? Storage.withHadoopSettings(settings)
        : new VendedStorage(new VendedStorage.Origin(options, tablePath), settings, grants);
  }
}
