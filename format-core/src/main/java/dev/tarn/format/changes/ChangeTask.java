package dev.tarn.format.changes;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.scan.ScanTask;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one data file that are live on one side of a commit and not on the other.
 *
 * @param live the file as it is on the side where the rows are live: after the commit for inserts,
 *     before it for deletes
 * @param otherDeletes the file's deletes on the other side, or null if it is not in the table there
 * @param ordinal the commit's place among those that are read
 */
public record ChangeTask(
    Type type,
    ScanTask live,
    @Nullable List<ContentFile> otherDeletes,
    long snapshotId,
    int ordinal)
    implements Serializable {
  /** The values of {@code _change_type}, in the order in which they are to be applied. */
  public enum Type {
    DELETE,
    INSERT
  }

  /** The same change, for a part of the file or under another filter. */
  public ChangeTask reading(ScanTask part) {
    return new ChangeTask(type, part, otherDeletes, snapshotId, ordinal);
  }

  /** About how many rows change. */
  public long estimatedRows() {
    if (otherDeletes == null) {
      return live.file().recordCount();
    }
    return Math.max(1, records(otherDeletes) - records(live.deletes()));
  }

  private static long records(List<ContentFile> deletes) {
    return deletes.stream().mapToLong(ContentFile::recordCount).sum();
  }
}
