package dev.tarn.format.adopt;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/** Why files cannot join a table. */
final class AdoptErrors {
  private AdoptErrors() {}

  /** {@code reason} is about one file, which the caller names. */
  static TarnException unfit(String reason) {
    return new TarnException(
        ErrorCode.SCHEMA_MISMATCH, reason + ". Copy its rows with INSERT ... SELECT instead.");
  }

  static TarnException refused(Object table, String reason) {
    return new TarnException(
        ErrorCode.INVALID_ARGUMENT, "Cannot add files to %s: %s.".formatted(table, reason));
  }
}
