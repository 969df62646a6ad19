package dev.tarn.spark.inspect;

import dev.tarn.spark.source.TableHandle;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.connector.catalog.Table;

/** Every metadata table, by name. */
public final class MetadataTables {
  private static final Map<String, Contents> BY_NAME = byName();

  private MetadataTables() {}

  /** What makes the metadata table of this name for a table; empty if there is no such name. */
  public static Optional<Function<TableHandle, Table>> named(String name) {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    return Optional.ofNullable(BY_NAME.get(lowerCase))
        .map(contents -> table -> new MetadataTable(table, lowerCase, contents));
  }

  private static Map<String, Contents> byName() {
    Map<String, Contents> tables = new HashMap<>();
    tables.put("snapshots", HistoryTables.SNAPSHOTS);
    tables.put("history", HistoryTables.HISTORY);
    tables.put("refs", HistoryTables.REFS);
    tables.put("metadata_log_entries", HistoryTables.METADATA_LOG);
    tables.put("manifests", ManifestTables.MANIFESTS);
    tables.put("all_manifests", ManifestTables.ALL_MANIFESTS);
    tables.put("partitions", PartitionsTable.CONTENTS);
    tables.put("health", HealthTable.TABLE);
    for (EntryTable table : EntryTable.values()) {
      tables.put(table.name().toLowerCase(Locale.ROOT), table);
    }
    return Map.copyOf(tables);
  }
}
