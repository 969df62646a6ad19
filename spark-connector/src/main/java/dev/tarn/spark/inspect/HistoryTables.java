package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.BOOLEAN;
import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;
import static dev.tarn.format.schema.Primitive.STRING;

import dev.tarn.format.metadata.MetadataLogEntry;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotLogEntry;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.spark.source.TableHandle;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The metadata tables that the metadata file alone answers. */
final class HistoryTables {
  static final Contents SNAPSHOTS =
      new DriverContents<>(table -> snapshots(), table -> table.metadata().snapshots().stream());
  static final Contents HISTORY =
      new DriverContents<>(
          table -> history(table.metadata()), table -> table.metadata().snapshotLog().stream());
  static final Contents REFS =
      new DriverContents<>(table -> refs(), table -> table.metadata().refs().entrySet().stream());
  static final Contents METADATA_LOG =
      new DriverContents<>(table -> metadataLog(table.metadata()), HistoryTables::metadataFiles);

  private HistoryTables() {}

  private static Columns<Snapshot> snapshots() {
    return new Columns<Snapshot>()
        .addMillis("committed_at", Snapshot::timestampMillis)
        .add("snapshot_id", LONG, Snapshot::id)
        .add("parent_id", LONG, Snapshot::parentId)
        .add("operation", STRING, snapshot -> snapshot.summary().get(Snapshot.OPERATION))
        .add("manifest_list", STRING, Snapshot::manifestList)
        .add("summary", Columns.mapOf(STRING, STRING), HistoryTables::summary);
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    Map<String, String> summary = new LinkedHashMap<>(snapshot.summary());
    summary.remove(Snapshot.OPERATION);
    return summary;
  }

  private static Columns<SnapshotLogEntry> history(TableMetadata table) {
    Set<Long> ancestors =
        table.currentSnapshot().stream()
            .flatMap(current -> table.ancestors(current.id()))
            .map(Snapshot::id)
            .collect(Collectors.toSet());
    return new Columns<SnapshotLogEntry>()
        .addMillis("made_current_at", SnapshotLogEntry::timestampMillis)
        .add("snapshot_id", LONG, SnapshotLogEntry::snapshotId)
        .add(
            "parent_id",
            LONG,
            entry -> table.snapshot(entry.snapshotId()).map(Snapshot::parentId).orElse(null))
        .add("is_current_ancestor", BOOLEAN, entry -> ancestors.contains(entry.snapshotId()));
  }

  private static Columns<Map.Entry<String, SnapshotRef>> refs() {
    return new Columns<Map.Entry<String, SnapshotRef>>()
        .add("name", STRING, Map.Entry::getKey)
        .add("type", STRING, ref -> ref.getValue().kind().name())
        .add("snapshot_id", LONG, ref -> ref.getValue().snapshotId())
        .add("max_reference_age_in_ms", LONG, ref -> ref.getValue().maxRefAgeMillis())
        .add("min_snapshots_to_keep", INT, ref -> ref.getValue().minSnapshotsToKeep())
        .add("max_snapshot_age_in_ms", LONG, ref -> ref.getValue().maxSnapshotAgeMillis());
  }

  private static Columns<MetadataLogEntry> metadataLog(TableMetadata table) {
    Function<MetadataLogEntry, Optional<Snapshot>> head =
        entry -> table.headAt(Instant.ofEpochMilli(entry.timestampMillis()));
    return new Columns<MetadataLogEntry>()
        .addMillis("timestamp", MetadataLogEntry::timestampMillis)
        .add("file", STRING, MetadataLogEntry::metadataFile)
        .add("latest_snapshot_id", LONG, entry -> head.apply(entry).map(Snapshot::id).orElse(null))
        .add(
            "latest_schema_id",
            INT,
            entry -> head.apply(entry).map(Snapshot::schemaId).orElse(null))
        .add(
            "latest_sequence_number",
            LONG,
            entry -> head.apply(entry).map(Snapshot::sequenceNumber).orElse(null));
  }

  private static Stream<MetadataLogEntry> metadataFiles(TableHandle table) {
    TableMetadata metadata = table.metadata();
    return Stream.concat(
        metadata.metadataLog().stream(),
        Stream.ofNullable(table.table().metadataLocation())
            .map(current -> new MetadataLogEntry(metadata.lastUpdatedMillis(), current)));
  }
}
