package dev.tarn.format.schema;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/** The errors of this package. Callers that know the table or file add its name. */
final class SchemaErrors {
  private SchemaErrors() {}

  static TarnException invalid(String message) {
    return new TarnException(ErrorCode.INVALID_ARGUMENT, message);
  }

  static TarnException malformed(String message) {
    return new TarnException(ErrorCode.CORRUPT_FILE, message);
  }

  static TarnException malformed(String message, Throwable cause) {
    return new TarnException(ErrorCode.CORRUPT_FILE, message, cause);
  }
}
