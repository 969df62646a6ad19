package dev.tarn.format.manifest;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a manifest list.
 *
 * @param sequenceNumber {@link ManifestEntry#UNASSIGNED} until a manifest list is written
 * @param minSequenceNumber the least data sequence number of the live files, or unassigned
 * @param partitions one for each field of the spec; null if unknown
 * @param firstRowId where the row ids that data files inherit start; null before version 3
 */
public record ManifestFile(
    String path,
    long lengthBytes,
    int specId,
    Content content,
    long sequenceNumber,
    long minSequenceNumber,
    long addedSnapshotId,
    Count added,
    Count existing,
    Count deleted,
    @Nullable List<PartitionSummary> partitions,
    @Nullable Long firstRowId) {

  /** A manifest lists data files or delete files, never both. The order is the spec's. */
  public enum Content {
    DATA,
    DELETES;

    /** The kind of manifest that lists this file. */
    public static Content of(ContentFile file) {
      return file.content() == FileContent.DATA ? DATA : DELETES;
    }
  }

  /** How many files have one status, and how many rows they hold. */
  public record Count(int files, long rows) {
    static final Count UNKNOWN = new Count(-1, -1);

    static Count of(List<ManifestEntry> entries, ManifestEntry.Status status) {
      int files = 0;
      long rows = 0;
      for (ManifestEntry entry : entries) {
        if (entry.status() == status) {
          files++;
          rows += entry.file().recordCount();
        }
      }
      return new Count(files, rows);
    }
  }

  /** The range of one partition field over the manifest's files, in single-value encoding. */
  public record PartitionSummary(
      boolean containsNull,
      @Nullable Boolean containsNan,
      @Nullable ByteBuffer lowerBound,
      @Nullable ByteBuffer upperBound) {}

  public ManifestFile {
    partitions = partitions == null ? null : List.copyOf(partitions);
  }

  /** This manifest with the counts that an early version 1 writer left out. */
  ManifestFile withCountsOf(List<ManifestEntry> entries) {
    return new ManifestFile(
        path,
        lengthBytes,
        specId,
        content,
        sequenceNumber,
        minSequenceNumber,
        addedSnapshotId,
        Count.of(entries, ManifestEntry.Status.ADDED),
        Count.of(entries, ManifestEntry.Status.EXISTING),
        Count.of(entries, ManifestEntry.Status.DELETED),
        partitions,
        firstRowId);
  }

  public int liveFiles() {
    return added.files() + existing.files();
  }

  public long liveRows() {
    return added.rows() + existing.rows();
  }

  /** This manifest as the list of a commit with that sequence number has it. */
  ManifestFile assign(long commitSequenceNumber, @Nullable Long assignedFirstRowId) {
    return new ManifestFile(
        path,
        lengthBytes,
        specId,
        content,
        sequenceNumber == ManifestEntry.UNASSIGNED ? commitSequenceNumber : sequenceNumber,
        minSequenceNumber == ManifestEntry.UNASSIGNED ? commitSequenceNumber : minSequenceNumber,
        addedSnapshotId,
        added,
        existing,
        deleted,
        partitions,
        assignedFirstRowId);
  }
}
