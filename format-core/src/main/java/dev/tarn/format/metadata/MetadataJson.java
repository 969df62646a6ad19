package dev.tarn.format.metadata;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.partition.PartitionJson;
import dev.tarn.format.schema.Json;
import dev.tarn.format.schema.SchemaJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;

/**
 * A table's metadata file (the spec's Appendix C), for format versions 1 to 3, plain or gzipped.
 */
public final class MetadataJson {
  /** What older writers put for the current snapshot of an empty table. */
  static final long NO_SNAPSHOT = -1;

  private static final Fragment SNAPSHOTS_START = Fragment.of(",\"snapshots\":[");
  private static final Fragment LOG_START = Fragment.of("],\"snapshot-log\":[");
  private static final Fragment END = Fragment.of("]}");

  private MetadataJson() {}

  /** Reads the content of a metadata file, gzipped or not. {@code file} is its name, for errors. */
  public static TableMetadata read(byte[] content, String file) {
    try (JsonParser parser = parserOf(content)) {
      return MetadataReader.read(parser);
    } catch (IOException | TarnException | IllegalArgumentException e) {
      throw MetadataErrors.unreadable(file, e);
    }
  }

  /** Reads metadata that came inside other JSON, such as a REST catalog's reply. */
  public static TableMetadata read(JsonNode node, String file) {
    return read(Json.toBytes(out -> out.writeTree(node)), file);
  }

  /**
   * The file's content. Snapshots that an earlier version has written are copied, not serialized
   * again.
   */
  public static byte[] toBytes(TableMetadata table) {
    return Fragment.join(fragments(table));
  }

  /**
   * The file's content, gzipped. Snapshots that an earlier version has compressed are not
   * compressed again.
   */
  public static byte[] toGzip(TableMetadata table) {
    return Fragment.gzip(fragments(table));
  }

  static JsonParser parserOf(byte[] content) throws IOException {
    InputStream bytes = new ByteArrayInputStream(content);
    return Json.parser(Fragment.isGzip(content) ? new GZIPInputStream(bytes) : bytes);
  }

  private static List<Fragment> fragments(TableMetadata table) {
    byte[] head =
        Json.toBytes(
            out -> {
              out.writeStartObject();
              writeIdentity(out, table);
              writeLayout(out, table);
              writeState(out, table);
              out.writeEndObject();
            });
    List<Fragment> fragments = new ArrayList<>();
    // Without its closing brace, so that the history can follow.
    fragments.add(new Fragment(Arrays.copyOf(head, head.length - 1)));
    fragments.add(SNAPSHOTS_START);
    fragments.addAll(table.snapshots().toJson());
    fragments.add(LOG_START);
    fragments.addAll(table.snapshotLog().toJson());
    fragments.add(END);
    return fragments;
  }

  private static void writeIdentity(JsonGenerator out, TableMetadata table) throws IOException {
    out.writeNumberField("format-version", table.formatVersion());
    Json.writeIfPresent(out, "table-uuid", table.uuid());
    out.writeStringField("location", table.location());
    if (table.formatVersion() > 1) {
      out.writeNumberField("last-sequence-number", table.lastSequenceNumber());
    }
    out.writeNumberField("last-updated-ms", table.lastUpdatedMillis());
    Json.writeStrings(out, "properties", table.properties());
    for (Map.Entry<String, String> other : table.otherKeys().entrySet()) {
      out.writeFieldName(other.getKey());
      out.writeRawValue(other.getValue());
    }
  }

  private static void writeLayout(JsonGenerator out, TableMetadata table) throws IOException {
    if (table.formatVersion() == 1) {
      out.writeFieldName("schema");
      SchemaJson.write(out, table.schema());
      out.writeFieldName("partition-spec");
      PartitionJson.writeFields(out, table.spec());
    }
    out.writeNumberField("last-column-id", table.lastColumnId());
    out.writeNumberField("current-schema-id", table.currentSchemaId());
    Json.writeList(out, "schemas", table.schemas(), SchemaJson::write);
    out.writeNumberField("default-spec-id", table.defaultSpecId());
    Json.writeList(out, "partition-specs", table.specs(), PartitionJson::writeSpec);
    out.writeNumberField("last-partition-id", table.lastPartitionId());
    out.writeNumberField("default-sort-order-id", table.defaultSortOrderId());
    Json.writeList(out, "sort-orders", table.sortOrders(), PartitionJson::writeSortOrder);
  }

  private static void writeState(JsonGenerator out, TableMetadata table) throws IOException {
    SnapshotRef main = table.refs().get(SnapshotRef.MAIN);
    if (main != null || table.formatVersion() < 3) {
      out.writeNumberField("current-snapshot-id", main == null ? NO_SNAPSHOT : main.snapshotId());
    }
    if (table.formatVersion() >= 3) {
      out.writeNumberField("next-row-id", table.nextRowId());
    }
    out.writeObjectFieldStart("refs");
    for (Map.Entry<String, SnapshotRef> ref : table.refs().entrySet()) {
      out.writeObjectFieldStart(ref.getKey());
      HistoryJson.writeRefFields(out, ref.getValue());
      out.writeEndObject();
    }
    out.writeEndObject();
    Json.writeList(out, "statistics", table.statistics(), HistoryJson::writeStatistics);
    Json.writeList(
        out,
        "partition-statistics",
        table.partitionStatistics(),
        HistoryJson::writePartitionStatistics);
    Json.writeList(out, "metadata-log", table.metadataLog(), HistoryJson::writeMetadataLogEntry);
  }
}
