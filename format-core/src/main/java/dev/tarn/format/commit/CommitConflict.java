package dev.tarn.format.commit;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/** Another commit changed what this one read or removed. Nothing was committed. */
public final class CommitConflict extends TarnException {
  private static final long serialVersionUID = 1L;

  private final boolean curedByRerun;

  CommitConflict(String message, boolean curedByRerun) {
    super(ErrorCode.COMMIT_CONFLICT, message);
    this.curedByRerun = curedByRerun;
  }

  /** False after a rollback or a replacement, when a person should look before anything reruns. */
  public boolean curedByRerun() {
    return curedByRerun;
  }
}
