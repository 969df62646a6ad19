package dev.tarn.format.read;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.storage.StorageErrors;
import java.io.UncheckedIOException;
import org.apache.parquet.io.ParquetDecodingException;

/** The errors of this package. Each names the file. */
final class ReadErrors {
  private ReadErrors() {}

  /** The error for anything that went wrong while a file was being read. */
  static TarnException explain(String path, RuntimeException failure) {
    if (failure instanceof TarnException explained
        && String.valueOf(failure.getMessage()).contains(path)) {
      return explained;
    } else if (failure instanceof TarnException unnamed) {
      return new TarnException(
          unnamed.code(), "Cannot read %s: %s".formatted(path, failure.getMessage()), failure);
    } else if (failure instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
      return StorageErrors.failed("read", path, unchecked.getCause());
    } else if (failure instanceof UnsupportedOperationException) {
      return new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot read %s: %s. Rewrite the file with the engine that wrote it."
              .formatted(path, failure.getMessage()),
          failure);
    }
    Object why = failure instanceof ParquetDecodingException ? failure.getMessage() : failure;
    return new TarnException(
        ErrorCode.CORRUPT_FILE,
        "The file %s is damaged: %s. Restore it, or roll the table back to a snapshot without it."
            .formatted(path, why),
        failure);
  }

  static TarnException wrongType(String path, String column, Object stored, Field wanted) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH,
        ("Cannot read %s: its column '%s' is %s, which does not fit the table's '%s' of type %s."
                + " Rewrite the file with that type.")
            .formatted(path, column, stored, wanted.name(), wanted.type()));
  }

  static TarnException nullInRequired(String path, String column) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH,
        ("Cannot read %s: it holds NULL in '%s', which is NOT NULL."
                + " Make the column optional with ALTER COLUMN ... DROP NOT NULL.")
            .formatted(path, column));
  }

  static TarnException missingColumn(String path, Field wanted) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH,
        ("Cannot read %s: it lacks the required column '%s', which has no default."
                + " Make the column optional with ALTER COLUMN ... DROP NOT NULL.")
            .formatted(path, wanted.name()));
  }
}
