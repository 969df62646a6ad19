package dev.tarn.format.scan;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;

/** The failures of planning a scan. */
final class ScanErrors {
  private ScanErrors() {}

  static TarnException severalVectors(String dataPath) {
    return new TarnException(
        ErrorCode.CORRUPT_FILE,
        "The data file %s has more than one deletion vector, which the format forbids. Roll the table back to a snapshot before the second was added."
            .formatted(dataPath));
  }

  static TarnException notAnAncestor(String location, long startId, long endId) {
    return new TarnException(
        ErrorCode.SNAPSHOT_NOT_FOUND,
        "Cannot read the appends to the table at %s after snapshot %d: it is not an ancestor of snapshot %d, or the history between them has expired. Pick a start from the table's history."
            .formatted(location, startId, endId));
  }
}
