package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.rest.Http.Reply;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import java.util.Map;
import java.util.Optional;

/** Turns the server's replies into tables, and lets it answer "not modified". */
final class LoadedTables {
  private static final int MAX_CACHED_TABLES = 1000;

  private final RestClient client;
  private final TableStorages storages;
  private final Cache<TableName, Tagged> latest =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_CACHED_TABLES)
          .softValues()
          .build();

  private record Tagged(String entityTag, Table table) {}

  LoadedTables(RestClient client, TableStorages storages) {
    this.client = client;
    this.storages = storages;
  }

  Optional<Table> find(TableName name) {
    if (name.namespace().isEmpty()) {
      return Optional.empty();
    }
    Tagged known = latest.getIfPresent(name);
    Reply reply =
        client.get(
            client.path(name, "tables"),
            known == null ? Map.of() : Map.of("If-None-Match", known.entityTag()));
    if (known != null && reply.status() == 304) {
      return Optional.of(known.table());
    }
    if (reply.status() == 404) {
      return Optional.empty();
    }
    Table table = read(name, reply.json());
    reply.header("ETag").ifPresent(tag -> latest.put(name, new Tagged(tag, table)));
    return Optional.of(table);
  }

  Table load(TableName name) {
    return find(name).orElseThrow(() -> CatalogErrors.noSuchTable(name));
  }

  /** From the result of a load, create or register, which may carry credentials. */
  Table read(TableName name, JsonNode result) {
    return new Table(
        name,
        metadataIn(name, result),
        Json.stringOrNull(result, "metadata-location"),
        storages.of(client.path(name, "tables"), result));
  }

  /** From the result of a commit, which carries none. */
  Table committed(Table base, JsonNode result) {
    return new Table(
        base.name(),
        metadataIn(base.name(), result),
        Json.string(result, "metadata-location"),
        base.storage());
  }

  private static TableMetadata metadataIn(TableName name, JsonNode result) {
    return MetadataJson.read(Json.required(result, "metadata"), "the metadata of " + name);
  }
}
