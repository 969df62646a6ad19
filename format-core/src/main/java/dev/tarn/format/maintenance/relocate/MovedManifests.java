package dev.tarn.format.maintenance.relocate;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.PositionDeleteWriter;
import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.ManifestListWriter;
import dev.tarn.format.manifest.ManifestWriter;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.storage.Locations;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Stages a table's manifest lists, manifests and position deletes, with their paths changed. */
final class MovedManifests {
  private final Table table;
  private final Manifests reader;
  private final PrefixChange change;
  private final Staging staging;
  private final Map<String, Optional<ManifestFile>> manifests = new ConcurrentHashMap<>();
  private final Map<ContentFile.Key, List<ContentFile>> deleteFiles = new ConcurrentHashMap<>();

  MovedManifests(Table table, PrefixChange change, Staging staging) {
    this.table = table;
    this.reader = new Manifests(table.storage(), table.metadata());
    this.change = change;
    this.staging = staging;
  }

  void stageAll() {
    Parallel.map(table.metadata().snapshots(), this::stageList);
  }

  int manifestCount() {
    return (int) manifests.values().stream().filter(Optional::isPresent).count();
  }

  int deleteFileCount() {
    return deleteFiles.size();
  }

  private Snapshot stageList(Snapshot snapshot) {
    List<ManifestFile> moved =
        Parallel.map(reader.list(snapshot), this::moved).stream()
            .flatMap(Optional::stream)
            .toList();
    // A list is written as on the table before its snapshot; one without row ids must get none.
    int version = table.metadata().formatVersion();
    TableMetadata before =
        variant(
            snapshot.firstRowId() == null ? Math.min(version, 2) : version,
            snapshot.sequenceNumber() - 1,
            Objects.requireNonNullElse(snapshot.firstRowId(), 0L),
            table.metadata().properties());
    String path = staging.replace(TableCopy.manifestListOf(table, snapshot));
    ManifestListWriter.write(
        table.storage(), path, before, snapshot.id(), snapshot.parentId(), moved);
    return snapshot;
  }

  private Optional<ManifestFile> moved(ManifestFile manifest) {
    return manifests
        .computeIfAbsent(manifest.path(), path -> stage(manifest))
        .map(
            written ->
                new ManifestFile(
                    change.apply(manifest.path()),
                    written.lengthBytes(),
                    manifest.specId(),
                    manifest.content(),
                    manifest.sequenceNumber(),
                    manifest.minSequenceNumber(),
                    manifest.addedSnapshotId(),
                    written.added(),
                    written.existing(),
                    written.deleted(),
                    written.partitions(),
                    manifest.firstRowId()));
  }

  private Optional<ManifestFile> stage(ManifestFile manifest) {
    List<ManifestEntry> entries = new ArrayList<>();
    Long nextRowId = manifest.firstRowId();
    for (ManifestEntry entry : reader.entries(manifest)) {
      ContentFile stored = entry.file();
      // Inherited row ids stay so: the lists from before an upgrade give this manifest none.
      if (nextRowId != null && entry.isLive() && nextRowId.equals(stored.firstRowId())) {
        nextRowId += stored.recordCount();
        stored = stored.toBuilder().firstRowId(null).build();
      }
      for (ContentFile file : move(stored, entry.isLive())) {
        entries.add(
            new ManifestEntry(
                entry.status(),
                entry.snapshotId(),
                entry.dataSequenceNumber(),
                entry.fileSequenceNumber(),
                file));
      }
    }
    return entries.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ManifestWriter(table.storage(), table.metadata(), manifest.addedSnapshotId())
                .write(staging.replace(manifest.path()), entries));
  }

  private List<ContentFile> move(ContentFile file, boolean isLive) {
    if (file.content() == FileContent.POSITION_DELETES) {
      boolean hasExpired = !isLive && !table.storage().exists(file.path());
      return hasExpired ? List.of() : deleteFiles.computeIfAbsent(file.key(), key -> restate(file));
    }
    if (!isLive && !change.covers(file.path())) {
      return List.of(file);
    }
    String path = isLive ? staging.copy(file.path()) : change.apply(file.path());
    return List.of(file.toBuilder().path(path).build());
  }

  /** Position deletes name their data files, so they are written anew, in the same form. */
  private List<ContentFile> restate(ContentFile deletes) {
    List<DeletedRows> rows = new ArrayList<>();
    PositionDeletes.read(table.storage(), deletes)
        .forEach(
            (dataPath, positions) -> {
              String path = change.covers(dataPath) ? change.apply(dataPath) : dataPath;
              ContentFile dataFile =
                  ContentFile.builder(FileContent.DATA, path, deletes.specId(), deletes.partition())
                      .build();
              rows.add(new DeletedRows(dataFile, positions));
            });
    Map<String, String> properties = new HashMap<>(table.metadata().properties());
    properties.put(WriteProperties.DATA_PATH.name(), Locations.join(staging.folder(), "deletes"));
    TableMetadata form = variant(deletes.isDeletionVector() ? 3 : 2, 0, 0, properties);
    String folder = Locations.parent(change.apply(deletes.path()));
    return new PositionDeleteWriter(form, table.storage(), path -> {})
        .write(rows).stream()
            .map(
                file -> {
                  String target = Locations.join(folder, Locations.fileName(file.path()));
                  return file.toBuilder().path(staging.copy(file.path(), target)).build();
                })
            .toList();
  }

  private TableMetadata variant(
      int formatVersion, long lastSequenceNumber, long nextRowId, Map<String, String> properties) {
    TableMetadata base = table.metadata();
    return new TableMetadata(
        formatVersion,
        base.uuid(),
        base.location(),
        lastSequenceNumber,
        base.lastUpdatedMillis(),
        base.lastColumnId(),
        base.schemas(),
        base.currentSchemaId(),
        base.specs(),
        base.defaultSpecId(),
        base.lastPartitionId(),
        base.sortOrders(),
        base.defaultSortOrderId(),
        properties,
        base.snapshots(),
        base.refs(),
        base.snapshotLog(),
        base.metadataLog(),
        base.statistics(),
        base.partitionStatistics(),
        nextRowId,
        base.otherKeys());
  }
}
