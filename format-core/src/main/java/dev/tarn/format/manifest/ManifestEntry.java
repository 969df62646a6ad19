package dev.tarn.format.manifest;

/**
 * One row of a manifest. An entry that was read has every inherited value filled in.
 *
 * @param snapshotId the snapshot that added the file, or that deleted it
 * @param dataSequenceNumber how old the file's content is, which decides the deletes that apply
 * @param fileSequenceNumber when the file itself was added
 */
public record ManifestEntry(
    Status status,
    long snapshotId,
    long dataSequenceNumber,
    long fileSequenceNumber,
    ContentFile file) {

  /** Stands for the sequence number of the commit to come, which is not known until it lands. */
  public static final long UNASSIGNED = -1;

  /** What the manifest's snapshot did with the file. The order is the spec's. */
  public enum Status {
    EXISTING,
    ADDED,
    DELETED
  }

  /** A new file with new content. */
  public static ManifestEntry added(long snapshotId, ContentFile file) {
    return added(snapshotId, UNASSIGNED, file);
  }

  /** A new file whose content keeps an earlier sequence number, as after a compaction. */
  public static ManifestEntry added(long snapshotId, long dataSequenceNumber, ContentFile file) {
    return new ManifestEntry(Status.ADDED, snapshotId, dataSequenceNumber, UNASSIGNED, file);
  }

  /** This entry, carried over into a new manifest. */
  public ManifestEntry asExisting() {
    return new ManifestEntry(
        Status.EXISTING, snapshotId, dataSequenceNumber, fileSequenceNumber, file);
  }

  /** The record of this file's removal. */
  public ManifestEntry asDeleted(long deletingSnapshotId) {
    return new ManifestEntry(
        Status.DELETED, deletingSnapshotId, dataSequenceNumber, fileSequenceNumber, file);
  }

  public boolean isLive() {
    return status != Status.DELETED;
  }
}
