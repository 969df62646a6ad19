package dev.tarn.format.metadata;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/**
 * The errors of this package. Metadata does not know its table's name, so they name its location or
 * file.
 */
final class MetadataErrors {
  private MetadataErrors() {}

  static TarnException invalid(String location, String cause) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT,
        "Invalid metadata for the table at %s: %s.".formatted(location, cause));
  }

  static TarnException unreadable(String file, Exception cause) {
    if (cause instanceof TarnException refusal && refusal.code() == ErrorCode.UNSUPPORTED) {
      return new TarnException(
          ErrorCode.UNSUPPORTED, "Cannot open %s. %s".formatted(file, cause.getMessage()), cause);
    }
    String reason =
        cause instanceof JsonProcessingException json
            ? json.getOriginalMessage()
            : cause.getMessage();
    return new TarnException(
        ErrorCode.CORRUPT_FILE,
        "The metadata file %s is damaged. Restore it, or register the table again from an earlier metadata file. Cause: %s"
            .formatted(file, reason),
        cause);
  }

  static TarnException unsupportedVersion(int formatVersion) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Format version %d is not supported. Tarn reads and writes versions 1 to %d."
            .formatted(formatVersion, TableMetadata.MAX_FORMAT_VERSION));
  }

  static TarnException encrypted() {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "Table encryption is not supported. Use the storage's own encryption instead.");
  }
}
