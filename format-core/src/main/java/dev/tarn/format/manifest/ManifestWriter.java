package dev.tarn.format.manifest;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.manifest.avro.AvroFileWriter;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionJson;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.format.storage.Storage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes manifests, and leaves them in the cache for the next read. Thread-safe. */
public final class ManifestWriter {
  private final Storage storage;
  private final TableMetadata table;
  private final long snapshotId;

  /** A writer for the manifests that the snapshot {@code snapshotId} adds. */
  public ManifestWriter(Storage storage, TableMetadata table, long snapshotId) {
    this.storage = storage;
    this.table = table;
    this.snapshotId = snapshotId;
  }

  /** Writes at least one entry. All share a partition spec, and are all data or all deletes. */
  public ManifestFile write(String path, List<ManifestEntry> entries) {
    ContentFile first = entries.get(0).file();
    ManifestFile.Content content = ManifestFile.Content.of(first);
    PartitionSpec spec = table.spec(first.specId());
    StructType partitionType = table.partitionType(spec);
    entries.forEach(entry -> check(entry.file(), spec, content));
    byte[] bytes =
        AvroFileWriter.write(
            ManifestSchemas.entry(table.formatVersion(), partitionType),
            header(spec, content),
            entries,
            new EntryEncoder(table.formatVersion(), partitionType));
    storage.write(path, bytes);
    ManifestCache.putBytes(path, bytes);
    return new ManifestFile(
        path,
        bytes.length,
        spec.id(),
        content,
        ManifestEntry.UNASSIGNED,
        minSequenceNumber(entries),
        snapshotId,
        ManifestFile.Count.of(entries, ManifestEntry.Status.ADDED),
        ManifestFile.Count.of(entries, ManifestEntry.Status.EXISTING),
        ManifestFile.Count.of(entries, ManifestEntry.Status.DELETED),
        IntStream.range(0, spec.fields().size())
            .mapToObj(at -> summarize(entries, at, partitionType.fields().get(at).type()))
            .toList(),
        null);
  }

  private void check(ContentFile file, PartitionSpec spec, ManifestFile.Content content) {
    if (file.specId() != spec.id()
        || file.partition().size() != spec.fields().size()
        || ManifestFile.Content.of(file) != content) {
      throw new IllegalArgumentException(
          "%s does not belong in a %s manifest of spec %d".formatted(file, content, spec.id()));
    }
    int neededVersion = file.isDeletionVector() ? 3 : 2;
    if (content == ManifestFile.Content.DELETES && table.formatVersion() < neededVersion) {
      throw new IllegalArgumentException(file.path() + " needs format version " + neededVersion);
    }
    if (spec.fields().stream().anyMatch(field -> field.transform() instanceof Transform.Unknown)) {
      throw ManifestErrors.unknownTransform(table.location(), spec);
    }
  }

  private Map<String, String> header(PartitionSpec spec, ManifestFile.Content content) {
    Schema schema = schemaFor(spec);
    Map<String, String> header = new LinkedHashMap<>();
    header.put("schema", SchemaJson.toJson(schema));
    header.put("schema-id", String.valueOf(schema.id()));
    header.put("partition-spec", PartitionJson.fieldsToJson(spec));
    header.put("partition-spec-id", String.valueOf(spec.id()));
    header.put("format-version", String.valueOf(table.formatVersion()));
    header.put("content", content == ManifestFile.Content.DATA ? "data" : "deletes");
    return header;
  }

  /** Readers bind the header's spec to the header's schema, so that must have every source. */
  private Schema schemaFor(PartitionSpec spec) {
    for (PartitionField field : spec.fields()) {
      if (table.schema().findField(field.sourceId()).isEmpty()) {
        return table.newestSchemaWith(field.sourceId());
      }
    }
    return table.schema();
  }

  private static long minSequenceNumber(List<ManifestEntry> entries) {
    return entries.stream()
        .filter(ManifestEntry::isLive)
        .mapToLong(ManifestEntry::dataSequenceNumber)
        .filter(number -> number != ManifestEntry.UNASSIGNED)
        .min()
        .orElse(ManifestEntry.UNASSIGNED);
  }

  private static ManifestFile.PartitionSummary summarize(
      List<ManifestEntry> entries, int position, Type type) {
    ColumnBounds bounds = ColumnBounds.EMPTY;
    for (ManifestEntry entry : entries) {
      Object value = entry.file().partition().get(position);
      bounds = bounds.union(ColumnBounds.exactly(value == null ? null : Values.widen(type, value)));
    }
    return new ManifestFile.PartitionSummary(
        bounds.mayHaveNull(),
        bounds.mayHaveNan(),
        bounds.lower() == null ? null : Values.toBytes(type, bounds.lower()),
        bounds.upper() == null ? null : Values.toBytes(type, bounds.upper()));
  }
}
