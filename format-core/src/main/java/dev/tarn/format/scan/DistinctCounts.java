package dev.tarn.format.scan;

import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.StatisticsFile;
import dev.tarn.format.metadata.TableMetadata;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The numbers of distinct values that a table's statistics files record. */
public final class DistinctCounts {
  /** The Puffin blob from which a distinct count can be estimated. */
  public static final String BLOB_TYPE = "apache-datasketches-theta-v1";

  /** The blob's property that holds the estimate, so that planning need not open the file. */
  public static final String PROPERTY = "ndv";

  private DistinctCounts() {}

  /** By field id, from the nearest snapshot at or before this one that has statistics. */
  public static Map<Integer, Long> at(TableMetadata table, Snapshot snapshot) {
    Map<Long, StatisticsFile> files = new HashMap<>();
    table.statistics().forEach(file -> files.put(file.snapshotId(), file));
    if (files.isEmpty()) {
      return Map.of();
    }
    return table
        .ancestors(snapshot.id())
        .map(ancestor -> files.get(ancestor.id()))
        .filter(Objects::nonNull)
        .findFirst()
        .map(DistinctCounts::in)
        .orElse(Map.of());
  }

  private static Map<Integer, Long> in(StatisticsFile file) {
    Map<Integer, Long> counts = new HashMap<>();
    for (StatisticsFile.Blob blob : file.blobs()) {
      String count = blob.properties().getOrDefault(PROPERTY, "");
      if (blob.type().equals(BLOB_TYPE)
          && blob.fieldIds().size() == 1
          && count.matches("\\d{1,18}")) {
        counts.put(blob.fieldIds().get(0), Long.valueOf(count));
      }
    }
    return counts;
  }
}
