package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;

final class CleanupErrors {
  private CleanupErrors() {}

  static TarnException notOwned(TableName table) {
    return refused(
        table,
        """
        it has gc.enabled=false, so another table or catalog may still use its files. If none does, \
        take ownership with ALTER TABLE %s SET TBLPROPERTIES ('gc.enabled' = 'true')\
        """
            .formatted(table));
  }

  static TarnException unreadableNeighbour(TableName table, TableName other, TarnException cause) {
    return new TarnException(
        cause.code(),
        """
        No file of %s was deleted: the table %s cannot be read, so it may need some of them. \
        Repair it, or try again if the failure was passing. %s\
        """
            .formatted(table, other, cause.getMessage()),
        cause);
  }

  static TarnException refused(TableName table, String reason) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT, "Cannot clean up %s: %s.".formatted(table, reason));
  }
}
