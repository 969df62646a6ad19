package dev.tarn.format.metadata;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.schema.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * Snapshots, refs, logs and statistics files in the spec's JSON form, which the REST catalog uses
 * too.
 */
public final class HistoryJson {
  static final SharedList<Snapshot> NO_SNAPSHOTS =
      SharedList.empty(Snapshot::id, HistoryJson::writeSnapshot);
  static final SharedList<SnapshotLogEntry> NO_LOG =
      SharedList.empty(SnapshotLogEntry::snapshotId, HistoryJson::writeLogEntry);

  private HistoryJson() {}

  public static void writeSnapshot(JsonGenerator out, Snapshot snapshot) throws IOException {
    out.writeStartObject();
    if (snapshot.sequenceNumber() > 0) {
      out.writeNumberField("sequence-number", snapshot.sequenceNumber());
    }
    out.writeNumberField("snapshot-id", snapshot.id());
    Json.writeIfPresent(out, "parent-snapshot-id", snapshot.parentId());
    out.writeNumberField("timestamp-ms", snapshot.timestampMillis());
    if (!snapshot.summary().isEmpty()) {
      Json.writeStrings(out, "summary", snapshot.summary());
    }
    if (snapshot.manifestList() != null) {
      out.writeStringField("manifest-list", snapshot.manifestList());
    } else {
      Json.writeList(out, "manifests", snapshot.manifests(), JsonGenerator::writeString);
    }
    Json.writeIfPresent(out, "schema-id", snapshot.schemaId());
    Json.writeIfPresent(out, "first-row-id", snapshot.firstRowId());
    Json.writeIfPresent(out, "added-rows", snapshot.addedRows());
    out.writeEndObject();
  }

  public static Snapshot readSnapshot(JsonNode node) {
    if (node.hasNonNull("key-id")) {
      throw MetadataErrors.encrypted();
    }
    boolean listsManifests = node.hasNonNull("manifests") && !node.hasNonNull("manifest-list");
    return new Snapshot(
        Json.longValue(node, "snapshot-id"),
        Json.longOrNull(node, "parent-snapshot-id"),
        Objects.requireNonNullElse(Json.longOrNull(node, "sequence-number"), 0L),
        Json.longValue(node, "timestamp-ms"),
        Json.strings(node, "summary"),
        listsManifests ? null : Json.string(node, "manifest-list"),
        listsManifests ? Json.list(node, "manifests", JsonNode::asText) : List.of(),
        Json.intOrNull(node, "schema-id"),
        Json.longOrNull(node, "first-row-id"),
        Json.longOrNull(node, "added-rows"));
  }

  /** Writes a ref's keys into an object that is already open. */
  public static void writeRefFields(JsonGenerator out, SnapshotRef ref) throws IOException {
    out.writeNumberField("snapshot-id", ref.snapshotId());
    out.writeStringField("type", ref.isBranch() ? "branch" : "tag");
    Json.writeIfPresent(out, "min-snapshots-to-keep", ref.minSnapshotsToKeep());
    Json.writeIfPresent(out, "max-snapshot-age-ms", ref.maxSnapshotAgeMillis());
    Json.writeIfPresent(out, "max-ref-age-ms", ref.maxRefAgeMillis());
  }

  public static void writeStatistics(JsonGenerator out, StatisticsFile file) throws IOException {
    startStatistics(out, file.snapshotId(), file.path(), file.fileSizeBytes());
    out.writeNumberField("file-footer-size-in-bytes", file.footerSizeBytes());
    Json.writeList(out, "blob-metadata", file.blobs(), HistoryJson::writeBlob);
    out.writeEndObject();
  }

  public static void writePartitionStatistics(JsonGenerator out, PartitionStatisticsFile file)
      throws IOException {
    startStatistics(out, file.snapshotId(), file.path(), file.fileSizeBytes());
    out.writeEndObject();
  }

  static SnapshotRef readRef(JsonNode node) {
    return new SnapshotRef(
        Json.longValue(node, "snapshot-id"),
        SnapshotRef.Kind.valueOf(Json.string(node, "type").toUpperCase(Locale.ROOT)),
        Json.intOrNull(node, "min-snapshots-to-keep"),
        Json.longOrNull(node, "max-snapshot-age-ms"),
        Json.longOrNull(node, "max-ref-age-ms"));
  }

  static StatisticsFile readStatistics(JsonNode node) {
    return new StatisticsFile(
        Json.longValue(node, "snapshot-id"),
        Json.string(node, "statistics-path"),
        Json.longValue(node, "file-size-in-bytes"),
        Json.longValue(node, "file-footer-size-in-bytes"),
        Json.list(node, "blob-metadata", HistoryJson::readBlob));
  }

  static PartitionStatisticsFile readPartitionStatistics(JsonNode node) {
    return new PartitionStatisticsFile(
        Json.longValue(node, "snapshot-id"),
        Json.string(node, "statistics-path"),
        Json.longValue(node, "file-size-in-bytes"));
  }

  static SnapshotLogEntry readLogEntry(JsonNode node) {
    return new SnapshotLogEntry(
        Json.longValue(node, "timestamp-ms"), Json.longValue(node, "snapshot-id"));
  }

  static void writeMetadataLogEntry(JsonGenerator out, MetadataLogEntry entry) throws IOException {
    out.writeStartObject();
    out.writeNumberField("timestamp-ms", entry.timestampMillis());
    out.writeStringField("metadata-file", entry.metadataFile());
    out.writeEndObject();
  }

  static MetadataLogEntry readMetadataLogEntry(JsonNode node) {
    return new MetadataLogEntry(
        Json.longValue(node, "timestamp-ms"), Json.string(node, "metadata-file"));
  }

  private static void writeLogEntry(JsonGenerator out, SnapshotLogEntry entry) throws IOException {
    out.writeStartObject();
    out.writeNumberField("timestamp-ms", entry.timestampMillis());
    out.writeNumberField("snapshot-id", entry.snapshotId());
    out.writeEndObject();
  }

  private static void startStatistics(
      JsonGenerator out, long snapshotId, String path, long fileSizeBytes) throws IOException {
    out.writeStartObject();
    out.writeNumberField("snapshot-id", snapshotId);
    out.writeStringField("statistics-path", path);
    out.writeNumberField("file-size-in-bytes", fileSizeBytes);
  }

  private static void writeBlob(JsonGenerator out, StatisticsFile.Blob blob) throws IOException {
    out.writeStartObject();
    out.writeStringField("type", blob.type());
    out.writeNumberField("snapshot-id", blob.snapshotId());
    out.writeNumberField("sequence-number", blob.sequenceNumber());
    Json.writeList(out, "fields", blob.fieldIds(), JsonGenerator::writeNumber);
    Json.writeStrings(out, "properties", blob.properties());
    out.writeEndObject();
  }

  private static StatisticsFile.Blob readBlob(JsonNode node) {
    return new StatisticsFile.Blob(
        Json.string(node, "type"),
        Json.longValue(node, "snapshot-id"),
        Json.longValue(node, "sequence-number"),
        Json.list(node, "fields", JsonNode::asInt),
        Json.strings(node, "properties"));
  }
}
