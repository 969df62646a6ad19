package dev.tarn.format.commit;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;

/** Another commit changed what this one read or removed. Nothing was committed. */
public final class CommitConflict extends TarnException {
  private static final long serialVersionUID = 1L;

  private final boolean curedByRerun;

  CommitConflict(String message, boolean curedByRerun) {
    super(ErrorCode.COMMIT_CONFLICT, message);
    this.curedByRerun = curedByRerun;
  }

  /** The conflict of a change that could not read a file, because its snapshot had expired. */
  public static CommitConflict expired(TableName table) {
    return CommitErrors.expired(table);
  }

  /** False after a rollback or a replacement, when a person should look before anything reruns. */
  public boolean curedByRerun() {
    return curedByRerun;
  }
}
