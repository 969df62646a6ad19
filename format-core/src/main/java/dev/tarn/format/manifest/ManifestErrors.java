package dev.tarn.format.manifest;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.avro.AvroColumns;
import dev.tarn.format.manifest.avro.Column;
import dev.tarn.format.partition.PartitionSpec;
import java.util.function.Supplier;

/** The failures of reading and writing manifests. */
final class ManifestErrors {
  private ManifestErrors() {}

  /** Runs a decoder over bytes that are already in memory, and blames the file if it fails. */
  static <T> T decoding(String path, Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (TarnException e) {
      throw e.code() == ErrorCode.UNSUPPORTED ? e : damaged(path, e);
    } catch (RuntimeException | StackOverflowError e) {
      throw damaged(path, e);
    }
  }

  static TarnException damaged(String path, Throwable cause) {
    String reason =
        cause instanceof IllegalArgumentException || cause instanceof TarnException
            ? cause.getMessage()
            : "its content cannot be decoded";
    return new TarnException(
        ErrorCode.CORRUPT_FILE,
        "The manifest or manifest list %s is damaged: %s. Restore the file, or roll the table back to a snapshot that does not use it."
            .formatted(path, reason),
        cause);
  }

  static void refuseEncrypted(String path, AvroColumns columns, int keyFieldId) {
    Column keys = columns.column(keyFieldId);
    for (int row = 0; row < columns.rows(); row++) {
      if (!keys.isNull(row) && keys.buffer(row).hasRemaining()) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "%s lists encrypted files, and Tarn does not support table encryption. Copy the table without encryption."
                .formatted(path));
      }
    }
  }

  static TarnException unknownTransform(String location, PartitionSpec spec) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Cannot change files of partition spec %d in the table at %s, because it has a transform that Tarn does not know. Use the engine that wrote them."
            .formatted(spec.id(), location));
  }
}
