package dev.tarn.format.metadata;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A branch or a tag. A null retention setting means the table's own. */
public record SnapshotRef(
    long snapshotId,
    Kind kind,
    @Nullable Integer minSnapshotsToKeep,
    @Nullable Long maxSnapshotAgeMillis,
    @Nullable Long maxRefAgeMillis)
    implements Serializable {

  /** The branch that holds the table's current state. */
  public static final String MAIN = "main";

  /** Commits move a branch; a tag stays where it was put. */
  public enum Kind {
    BRANCH,
    TAG
  }

  public static SnapshotRef branch(long snapshotId) {
    return new SnapshotRef(snapshotId, Kind.BRANCH, null, null, null);
  }

  public static SnapshotRef tag(long snapshotId) {
    return new SnapshotRef(snapshotId, Kind.TAG, null, null, null);
  }

  public boolean isBranch() {
    return kind == Kind.BRANCH;
  }

  /** The same ref, with its retention, at another snapshot. */
  public SnapshotRef movedTo(long newSnapshotId) {
    return new SnapshotRef(
        newSnapshotId, kind, minSnapshotsToKeep, maxSnapshotAgeMillis, maxRefAgeMillis);
  }
}
