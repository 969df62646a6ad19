package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.StructType;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of the {@code partitions} table: what the live files of one partition add up to. */
final class PartitionTotals {
  static final Contents TABLE =
      new DriverContents<>(table -> columns(table.metadata()), PartitionTotals::of);

  private final PartitionTuple partition;
  private final long[] records = new long[FileContent.values().length];
  private final int[] files = new int[FileContent.values().length];
  private long dataBytes;
  private int specId;
  private @Nullable Snapshot lastUpdate;

  private PartitionTotals(PartitionTuple partition, int specId) {
    this.partition = partition;
    this.specId = specId;
  }

  private static Stream<PartitionTotals> of(TableHandle table) {
    TableMetadata metadata = table.metadata();
    StructType type = metadata.unifiedPartitionType();
    Manifests manifests = new Manifests(table.storage(), metadata);
    List<ManifestFile> listed =
        ListedManifest.current(table).map(ListedManifest::manifest).toList();
    Map<PartitionTuple, PartitionTotals> totals = new TreeMap<>();
    for (ManifestContents contents :
        Parallel.map(listed, manifests.threadsFor(listed), m -> manifests.read(m, Set.of()))) {
      for (ManifestEntry entry : contents.liveEntries()) {
        ContentFile file = entry.file();
        totals
            .computeIfAbsent(
                file.partition().as(metadata.spec(file.specId()), type),
                partition -> new PartitionTotals(partition, file.specId()))
            .add(file, metadata.snapshot(entry.snapshotId()).orElse(null));
      }
    }
    return totals.values().stream();
  }

  private void add(ContentFile file, @Nullable Snapshot addedBy) {
    records[file.content().ordinal()] += file.recordCount();
    files[file.content().ordinal()]++;
    if (file.content() == FileContent.DATA) {
      dataBytes += file.sizeBytes();
    }
    if (addedBy != null
        && (lastUpdate == null || addedBy.timestampMillis() > lastUpdate.timestampMillis())) {
      lastUpdate = addedBy;
      specId = file.specId();
    }
  }

  private static Columns<PartitionTotals> columns(TableMetadata table) {
    Columns<PartitionTotals> columns = new Columns<>();
    StructType type = table.unifiedPartitionType();
    if (!type.fields().isEmpty()) {
      columns
          .addStruct("partition", FileColumns.partition(type, row -> row.partition))
          .add("spec_id", INT, row -> row.specId);
    }
    addCounts(columns, "", FileContent.DATA);
    columns.add("total_data_file_size_in_bytes", LONG, row -> row.dataBytes);
    addCounts(columns, "position_delete_", FileContent.POSITION_DELETES);
    addCounts(columns, "equality_delete_", FileContent.EQUALITY_DELETES);
    return columns
        .addMillis(
            "last_updated_at",
            row -> row.lastUpdate == null ? null : row.lastUpdate.timestampMillis())
        .add(
            "last_updated_snapshot_id",
            LONG,
            row -> row.lastUpdate == null ? null : row.lastUpdate.id());
  }

  private static void addCounts(Columns<PartitionTotals> columns, String prefix, FileContent kind) {
    columns
        .add(prefix + "record_count", LONG, row -> row.records[kind.ordinal()])
        .add(prefix + "file_count", INT, row -> row.files[kind.ordinal()]);
  }
}
