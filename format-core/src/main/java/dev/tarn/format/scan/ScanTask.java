package dev.tarn.format.scan;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import java.io.Serializable;
import java.util.List;

/**
 * A byte range of a data file, with all that is needed to read it. A row group belongs to the range
 * in which it starts.
 *
 * @param file with its inherited first row id, and no statistics unless the scan asked for them
 * @param snapshotId the snapshot that added the file
 * @param dataSequenceNumber also what a NULL {@code _last_updated_sequence_number} stands for
 * @param deletes the vector or position delete files, and the equality delete files, that apply
 * @param residual what is left of the scan's filter to test on this file's rows
 */
public record ScanTask(
    ContentFile file,
    long snapshotId,
    long dataSequenceNumber,
    long start,
    long length,
    List<ContentFile> deletes,
    Expression residual)
    implements Serializable {

  public ScanTask {
    deletes = List.copyOf(deletes);
  }

  public boolean isWholeFile() {
    return start == 0 && length == file.sizeBytes();
  }

  /** A part of the file, without the statistics that only planning needs. */
  public ScanTask withRange(long newStart, long newLength) {
    return new ScanTask(
        file.withoutStatistics(),
        snapshotId,
        dataSequenceNumber,
        newStart,
        newLength,
        deletes,
        residual);
  }

  public ScanTask withResidual(Expression newResidual) {
    return new ScanTask(file, snapshotId, dataSequenceNumber, start, length, deletes, newResidual);
  }

  public ScanTask withDeletes(List<ContentFile> newDeletes) {
    return new ScanTask(file, snapshotId, dataSequenceNumber, start, length, newDeletes, residual);
  }
}
