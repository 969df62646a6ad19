package dev.tarn.foreign.delta;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.ManifestListWriter;
import dev.tarn.format.manifest.ManifestWriter;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.settings.ReadProperties;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.parquet.read.ParquetFile;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Shows a version of a Delta table as a read-only table, which the ordinary scan then reads. */
public final class DeltaTables {
  private static final int FILES_PER_MANIFEST = 20_000;
  private static final int FORMAT_VERSION = 3;
  private static final long CACHE_BYTES = 128L << 20;

  /** The log's files tell whether anything has changed, without replaying it. */
  private record Key(List<FileInfo> logFiles, VersionChoice choice, ZoneId zone) {}

  private static final Cache<Key, Table> TABLES =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher(DeltaTables::heapBytes)
          .executor(Runnable::run)
          .build();

  private DeltaTables() {}

  /** The version that {@code choice} picks, as of now. */
  public static Table open(DeltaLog log, VersionChoice choice, ZoneId zone) {
    List<FileInfo> logFiles = log.storage().list(Locations.join(log.location(), DeltaLog.FOLDER));
    Table table =
        TABLES.get(
            new Key(logFiles, choice, zone),
            key -> {
              DeltaVersion version = choice.findIn(log);
              DeltaColumns columns = version.columns(null);
              return of(version, columns, version.files(columns, zone));
            });
    OverlayStorage storage = ((OverlayStorage) table.storage()).over(log.storage());
    return new Table(table.name(), table.metadata(), table.metadataLocation(), storage);
  }

  private static Table of(DeltaVersion version, DeltaColumns columns, List<DeltaFile> files) {
    String location = version.log().location();
    OverlayStorage storage = new OverlayStorage(version.log().storage(), location);
    TableMetadata empty =
        TableMetadata.create(
            TableMetadata.creation(
                FORMAT_VERSION,
                location,
                columns.schema(),
                columns.spec(),
                SortOrder.UNSORTED,
                Map.of(
                    NameMapping.PROPERTY,
                    columns.mapping().toJson(),
                    ReadProperties.COLUMNS_BY_NAME.name(),
                    Boolean.toString(columns.idsByFileId().isEmpty()),
                    ReadProperties.EXACT_BOUNDS.name(),
                    "false")));
    long id = version.number();
    ManifestWriter writer = new ManifestWriter(storage, empty, id);
    List<ManifestFile> manifests = new ArrayList<>();
    manifests.addAll(write(writer, id, counted(storage, files)));
    manifests.addAll(
        write(writer, id, files.stream().map(DeltaFile::vector).filter(Objects::nonNull).toList()));
    String list = OverlayStorage.newManifestPath();
    long rows = ManifestListWriter.write(storage, list, empty, id, null, manifests).addedRows();
    Snapshot snapshot =
        new Snapshot(
            id,
            null,
            empty.nextSequenceNumber(),
            empty.lastUpdatedMillis(),
            Map.of(Snapshot.OPERATION, Snapshot.APPEND),
            list,
            List.of(),
            empty.currentSchemaId(),
            0L,
            rows);
    TableMetadata metadata =
        empty.apply(
            List.of(
                new Change.AddSnapshot(snapshot),
                new Change.SetRef(SnapshotRef.MAIN, SnapshotRef.branch(id))));
    return new Table(TableName.of("delta", location), metadata, list, storage);
  }

  /** The refusal of any change to a Delta table. */
  public static TarnException readOnly(String location) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        ("The Delta table in %s can only be read. To change its rows with Tarn, first CALL"
                + " import_delta(source, table), which adopts its files without copying them.")
            .formatted(location));
  }

  private static List<ContentFile> counted(OverlayStorage storage, List<DeltaFile> files) {
    List<ContentFile> data = files.stream().map(DeltaFile::data).toList();
    if (data.stream().noneMatch(file -> file.recordCount() == DeltaFile.UNKNOWN_COUNT)) {
      return data;
    }
    return Parallel.map(
        data,
        file ->
            file.recordCount() == DeltaFile.UNKNOWN_COUNT
                ? file.toBuilder()
                    .recordCount(
                        DataFileReader.fromFooter(
                            storage, file.path(), file.sizeBytes(), ParquetFile::rowCount))
                    .build()
                : file);
  }

  private static List<ManifestFile> write(ManifestWriter writer, long id, List<ContentFile> files) {
    List<List<ManifestEntry>> parts = new ArrayList<>();
    for (int from = 0; from < files.size(); from += FILES_PER_MANIFEST) {
      parts.add(
          files.subList(from, Math.min(files.size(), from + FILES_PER_MANIFEST)).stream()
              .map(file -> ManifestEntry.added(id, file))
              .toList());
    }
    return Parallel.map(parts, part -> writer.write(OverlayStorage.newManifestPath(), part));
  }

  private static int heapBytes(Key key, Table table) {
    long perLogFile = 256;
    long bytes = ((OverlayStorage) table.storage()).heapBytes() + perLogFile * key.logFiles.size();
    return (int) Math.min(bytes, Integer.MAX_VALUE);
  }
}
