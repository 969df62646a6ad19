package dev.tarn.format.manifest;

import dev.tarn.format.manifest.avro.AvroFileWriter;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.BinaryEncoder;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot's manifest list, and leaves it in the cache for the next read. */
public final class ManifestListWriter {
  /**
   * What was written.
   *
   * @param manifests with the sequence numbers and first row ids that they were given
   * @param addedRows how many row ids were assigned; 0 before format version 3
   */
  public record Written(List<ManifestFile> manifests, long addedRows) {}

  private ManifestListWriter() {}

  /**
   * Writes the list of the next commit on {@code base}, which supplies the sequence number and the
   * first row id. New manifests can be passed again on each attempt.
   */
  public static Written write(
      Storage storage,
      String path,
      TableMetadata base,
      long snapshotId,
      @Nullable Long parentSnapshotId,
      List<ManifestFile> manifests) {
    int version = base.formatVersion();
    long sequenceNumber = version == 1 ? 0 : base.nextSequenceNumber();
    Written written = assign(manifests, base, sequenceNumber);
    Map<String, String> header = new LinkedHashMap<>();
    header.put("snapshot-id", String.valueOf(snapshotId));
    header.put("parent-snapshot-id", String.valueOf(parentSnapshotId));
    header.put("format-version", String.valueOf(version));
    if (version > 1) {
      header.put("sequence-number", String.valueOf(sequenceNumber));
    }
    if (version > 2) {
      header.put("first-row-id", String.valueOf(base.nextRowId()));
    }
    storage.write(
        path,
        AvroFileWriter.write(
            ManifestSchemas.list(version),
            header,
            written.manifests,
            (manifest, out) -> encode(manifest, version, out)));
    ManifestCache.putList(path, written.manifests);
    return written;
  }

  private static Written assign(
      List<ManifestFile> manifests, TableMetadata base, long sequenceNumber) {
    List<ManifestFile> assigned = new ArrayList<>(manifests.size());
    long addedRows = 0;
    for (ManifestFile manifest : manifests) {
      Long firstRowId = manifest.firstRowId();
      boolean needsRowIds =
          base.formatVersion() > 2
              && firstRowId == null
              && manifest.content() == ManifestFile.Content.DATA;
      if (needsRowIds) {
        firstRowId = base.nextRowId() + addedRows;
        addedRows += manifest.liveRows();
      }
      boolean changes = needsRowIds || manifest.sequenceNumber() == ManifestEntry.UNASSIGNED;
      assigned.add(changes ? manifest.assign(sequenceNumber, firstRowId) : manifest);
    }
    return new Written(List.copyOf(assigned), addedRows);
  }

  private static void encode(ManifestFile manifest, int version, BinaryEncoder out)
      throws IOException {
    out.writeString(manifest.path());
    out.writeLong(manifest.lengthBytes());
    out.writeInt(manifest.specId());
    if (version > 1) {
      out.writeInt(manifest.content().ordinal());
      out.writeLong(manifest.sequenceNumber());
      out.writeLong(manifest.minSequenceNumber());
    }
    out.writeLong(manifest.addedSnapshotId());
    out.writeInt(manifest.added().files());
    out.writeInt(manifest.existing().files());
    out.writeInt(manifest.deleted().files());
    out.writeLong(manifest.added().rows());
    out.writeLong(manifest.existing().rows());
    out.writeLong(manifest.deleted().rows());
    encodeSummaries(manifest, out);
    if (version > 2) {
      EntryEncoder.writeOptional(manifest.firstRowId(), out);
    }
  }

  private static void encodeSummaries(ManifestFile manifest, BinaryEncoder out) throws IOException {
    List<ManifestFile.PartitionSummary> summaries = manifest.partitions();
    out.writeIndex(summaries == null ? 0 : 1);
    if (summaries == null) {
      return;
    }
    if (!summaries.isEmpty()) {
      out.writeInt(summaries.size());
    }
    for (ManifestFile.PartitionSummary summary : summaries) {
      out.writeBoolean(summary.containsNull());
      EntryEncoder.writeOptional(summary.containsNan(), out);
      EntryEncoder.writeOptional(summary.lowerBound(), out);
      EntryEncoder.writeOptional(summary.upperBound(), out);
    }
    out.writeInt(0);
  }
}
