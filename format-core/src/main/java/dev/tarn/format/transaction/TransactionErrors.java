package dev.tarn.format.transaction;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.MetadataProperties;

/** The errors of this package. */
public final class TransactionErrors {
  private TransactionErrors() {}

  /** For anything but reading and changing rows; {@code what} follows "Cannot". */
  public static TarnException notInside(String what) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Cannot %s inside a transaction, which can only read and change rows. COMMIT or ROLLBACK first."
            .formatted(what));
  }

  static TarnException oneTableOnly(TableName first, TableName second) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        """
        Cannot change %s in the transaction that changed %s: this catalog commits one table at a time. COMMIT first, \
        or use a catalog of type jdbc or rest.\
        """
            .formatted(second, first));
  }

  static TarnException conflict(TableName table) {
    return new TarnException(
        ErrorCode.COMMIT_CONFLICT,
        "The transaction was rolled back, because another commit changed %s while it was using that table. Run it again from its start."
            .formatted(table));
  }

  static TarnException versionGone(TableName table, TarnException cause) {
    return new TarnException(
        ErrorCode.COMMIT_CONFLICT,
        """
        Cannot use %s in this transaction: later commits have removed the version that it had at \
        the start. ROLLBACK and run it again, using that table sooner, or raise the table's '%s'.\
        """
            .formatted(table, MetadataProperties.PREVIOUS_VERSIONS_MAX.name()),
        cause);
  }

  static TarnException ended() {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        "This statement was prepared in a transaction that has ended. Run it again.");
  }
}
