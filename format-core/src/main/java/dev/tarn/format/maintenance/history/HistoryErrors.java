package dev.tarn.format.maintenance.history;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.settings.Setting;
import java.util.TreeSet;

final class HistoryErrors {
  private HistoryErrors() {}

  static TarnException refExists(TableName table, String ref) {
    return new TarnException(
        ErrorCode.REF_EXISTS,
        """
        Cannot create '%s' on %s: a branch or tag already has that name. \
        Pick another name, or move the existing one with REPLACE TAG or REPLACE BRANCH.\
        """
            .formatted(ref, table));
  }

  static TarnException refNotFound(TableName table, TableMetadata metadata, String ref) {
    return new TarnException(
        ErrorCode.REF_NOT_FOUND,
        "%s has no branch or tag '%s'. Create it first, or pick one of %s."
            .formatted(table, ref, new TreeSet<>(metadata.refs().keySet())));
  }

  static TarnException wrongKind(TableName table, String ref, SnapshotRef.Kind actual) {
    return invalid(
        "'%s' on %s is a %s, so this cannot be done to it. Check the name in the refs table."
            .formatted(ref, table, Setting.spelling(actual)));
  }

  static TarnException snapshotNotFound(TableName table, Object wanted) {
    return new TarnException(
        ErrorCode.SNAPSHOT_NOT_FOUND,
        "%s has no %s. It may have expired; DESCRIBE HISTORY lists those that are left."
            .formatted(table, wanted));
  }

  static TarnException invalid(String message) {
    return new TarnException(ErrorCode.INVALID_ARGUMENT, message);
  }
}
