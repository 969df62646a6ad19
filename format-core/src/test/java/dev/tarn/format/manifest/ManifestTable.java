package dev.tarn.format.manifest;

import dev.tarn.format.expression.RandomFilters;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Values;
import dev.tarn.format.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of real manifests whose data files exist only as entries. */
public final class ManifestTable {
  public final Storage storage = Storage.local();
  private final Path folder;
  private TableMetadata metadata;
  private List<ManifestFile> manifests = List.of();
  private int names;

  public ManifestTable(Path folder, int version, PartitionSpec spec) {
    this.folder = folder;
    this.metadata = Tables.of(version, folder.toString(), RandomFilters.SCHEMA, spec, Map.of());
  }

  public TableMetadata metadata() {
    return metadata;
  }

  public Snapshot head() {
    return metadata.currentSnapshot().orElseThrow();
  }

  public Manifests manifests() {
    return new Manifests(storage, metadata);
  }

  /** A file of one partition's rows, with exact statistics. */
  public ContentFile fileOf(FileContent content, List<List<@Nullable Object>> rows) {
    Map<Integer, ColumnStatistics> statistics = new HashMap<>();
    for (Field field : RandomFilters.SCHEMA.fields()) {
      List<Object> values =
          rows.stream().map(row -> row.get(field.id() - 1)).filter(Objects::nonNull).toList();
      List<byte[]> sorted =
          values.stream()
              .filter(value -> !Values.isNaN(value))
              .sorted(Values::compare)
              .map(value -> Values.toArray(Values.toBytes(field.type(), value)))
              .toList();
      statistics.put(
          field.id(),
          new ColumnStatistics(
              100L,
              (long) rows.size(),
              (long) rows.size() - values.size(),
              field.type().isFloatingPoint() ? (Long) (long) (values.size() - sorted.size()) : null,
              sorted.isEmpty() ? null : sorted.get(0),
              sorted.isEmpty() ? null : sorted.get(sorted.size() - 1)));
    }
    PartitionTuple partition = RandomFilters.partitionOf(metadata.spec(), rows.get(0));
    return ContentFile.builder(content, newPath(), metadata.spec().id(), partition)
        .recordCount(rows.size())
        .sizeBytes(1_000)
        .splitOffsets(List.of(4L, 500L))
        .statistics(statistics)
        .build();
  }

  /** A file with these values in the first column, and NULL in the others. */
  public ContentFile fileOf(FileContent content, Integer... firstColumn) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Integer value : firstColumn) {
      rows.add(new ArrayList<>(Collections.nCopies(RandomFilters.SCHEMA.fields().size(), null)));
      rows.get(rows.size() - 1).set(0, value);
    }
    return fileOf(content, rows);
  }

  /** Commits one more manifest, and returns the new snapshot's id. */
  public long add(List<ContentFile> files) {
    long id = metadata.snapshots().size() + 1L;
    return commit(files.stream().map(file -> ManifestEntry.added(id, file)).toList(), manifests);
  }

  /** Commits a manifest of {@code entries}, followed by {@code kept}. */
  public long commit(List<ManifestEntry> entries, List<ManifestFile> kept) {
    long id = metadata.snapshots().size() + 1L;
    Long parent = id == 1 ? null : id - 1;
    ManifestFile added = new ManifestWriter(storage, metadata, id).write(newPath(), entries);
    String list = newPath();
    ManifestListWriter.Written written =
        ManifestListWriter.write(
            storage,
            list,
            metadata,
            id,
            parent,
            Stream.concat(Stream.of(added), kept.stream()).toList());
    manifests = written.manifests();
    boolean lineage = metadata.formatVersion() > 2;
    String operation =
        added.content() == ManifestFile.Content.DATA ? Snapshot.APPEND : Snapshot.DELETE;
    Snapshot snapshot =
        new Snapshot(
            id,
            parent,
            metadata.nextSequenceNumber(),
            System.currentTimeMillis(),
            Map.of(Snapshot.OPERATION, operation, "total-data-files", "1"),
            list,
            List.of(),
            0,
            lineage ? metadata.nextRowId() : null,
            lineage ? written.addedRows() : null);
    metadata =
        metadata.apply(
            List.of(
                new Change.AddSnapshot(snapshot),
                new Change.SetRef(SnapshotRef.MAIN, SnapshotRef.branch(id))));
    return id;
  }

  private String newPath() {
    return folder.resolve("file-" + names++).toString();
  }
}
