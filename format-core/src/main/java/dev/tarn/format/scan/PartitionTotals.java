package dev.tarn.format.scan;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.ManifestContents;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.storage.Storage;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one partition's live files add up to.
 *
 * @param partition of the table's unified partition type
 * @param specId the newest spec among the files
 * @param positionDeletes position delete files, without {@code vectors}
 * @param lastUpdate the newest snapshot that added one of the files, unless all such have expired
 */
public record PartitionTotals(
    PartitionTuple partition,
    int specId,
    Sum data,
    Sum positionDeletes,
    Sum vectors,
    Sum equalityDeletes,
    @Nullable Snapshot lastUpdate) {

  /** Some files, and the rows and bytes in them. */
  public record Sum(int files, long records, long bytes) {
    private static final Sum ZERO = new Sum(0, 0, 0);

    private Sum plus(Sum other) {
      return new Sum(files + other.files, records + other.records, bytes + other.bytes);
    }
  }

  /** Every partition of a snapshot, in order. */
  public static List<PartitionTotals> of(Storage storage, TableMetadata table, Snapshot snapshot) {
    Manifests manifests = new Manifests(storage, table);
    List<ManifestFile> list = manifests.list(snapshot);
    Map<PartitionTuple, PartitionTotals> totals = new TreeMap<>();
    for (Collection<PartitionTotals> part :
        Parallel.map(
            list, manifests.threadsFor(list), each -> add(table, manifests.read(each, Set.of())))) {
      part.forEach(each -> totals.merge(each.partition, each, PartitionTotals::plus));
    }
    return List.copyOf(totals.values());
  }

  private static Collection<PartitionTotals> add(TableMetadata table, ManifestContents manifest) {
    StructType unified = table.unifiedPartitionType();
    PartitionSpec spec = table.spec(manifest.manifest().specId());
    Map<PartitionTuple, PartitionTotals> totals = new HashMap<>();
    for (ManifestEntry entry : manifest.liveEntries()) {
      ContentFile file = entry.file();
      Sum own = new Sum(1, file.recordCount(), file.sizeBytes());
      boolean positions = file.content() == FileContent.POSITION_DELETES;
      PartitionTotals one =
          new PartitionTotals(
              file.partition().as(spec, unified),
              spec.id(),
              file.content() == FileContent.DATA ? own : Sum.ZERO,
              positions && !file.isDeletionVector() ? own : Sum.ZERO,
              file.isDeletionVector() ? own : Sum.ZERO,
              file.content() == FileContent.EQUALITY_DELETES ? own : Sum.ZERO,
              table.snapshot(entry.snapshotId()).orElse(null));
      totals.merge(one.partition, one, PartitionTotals::plus);
    }
    return totals.values();
  }

  private PartitionTotals plus(PartitionTotals other) {
    boolean otherIsNewer =
        lastUpdate == null
            || (other.lastUpdate != null
                && other.lastUpdate.timestampMillis() > lastUpdate.timestampMillis());
    return new PartitionTotals(
        partition,
        Math.max(specId, other.specId),
        data.plus(other.data),
        positionDeletes.plus(other.positionDeletes),
        vectors.plus(other.vectors),
        equalityDeletes.plus(other.equalityDeletes),
        otherIsNewer ? other.lastUpdate : lastUpdate);
  }
}
