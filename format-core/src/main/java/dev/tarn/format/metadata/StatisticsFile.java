package dev.tarn.format.metadata;

import java.util.List;
import java.util.Map;

/** A Puffin file of column statistics for one snapshot. */
public record StatisticsFile(
    long snapshotId, String path, long fileSizeBytes, long footerSizeBytes, List<Blob> blobs) {
  /** One statistic in the file, over the columns {@code fieldIds}. */
  public record Blob(
      String type,
      long snapshotId,
      long sequenceNumber,
      List<Integer> fieldIds,
      Map<String, String> properties) {}
}
