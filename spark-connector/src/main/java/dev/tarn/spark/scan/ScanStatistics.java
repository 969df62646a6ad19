package dev.tarn.spark.scan;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.DistinctCounts;
import dev.tarn.format.scan.ScanPlan;
import dev.tarn.format.schema.Field;
import dev.tarn.spark.convert.SparkTransforms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.colstats.ColumnStatistics;

/** What Spark chooses joins by: a scan's size after its filter and projection. */
record ScanStatistics(ScanRequest request, ScanPlan plan) implements Statistics {
  /**
   * A filter is never believed to keep less than this of the files that are left, so that a wrong
   * guess cannot make Spark broadcast a table that is far too large.
   */
  private static final double MIN_SELECTIVITY = 1.0 / 16;

  /** A row's null bits, and its place in the hash table of a broadcast. */
  private static final int ROW_OVERHEAD_BYTES = 16;

  /**
   * Long strings are wider than Spark assumes; they unpack to about this times their stored size.
   */
  private static final int COMPRESSION_RATIO = 2;

  @Override
  public OptionalLong numRows() {
    return OptionalLong.of(rows());
  }

  @Override
  public OptionalLong sizeInBytes() {
    double storedRowBytes = (double) plan.sizeBytes() / Math.max(1, plan.recordCount());
    double rowBytes =
        Math.max(
            request.readSchema().defaultSize(),
            storedRowBytes * request.projectedShare() * COMPRESSION_RATIO);
    return OptionalLong.of((long) (rows() * (rowBytes + ROW_OVERHEAD_BYTES)));
  }

  private long rows() {
    long stored = plan.recordCount();
    if (stored == 0) {
      return stored;
    }
    long deleted =
        plan.tasks().stream()
            .flatMap(task -> task.deletes().stream())
            .filter(deletes -> deletes.referencedDataFile() != null)
            .mapToLong(ContentFile::recordCount)
            .sum();
    double live = (double) plan.estimatedRows() * (stored - deleted) / stored;
    return Math.min(stored, (long) Math.ceil(Math.max(live, stored * MIN_SELECTIVITY)));
  }

  /** Distinct counts from the newest statistics in the snapshot's history, for Spark's CBO. */
  @Override
  public Map<NamedReference, ColumnStatistics> columnStats() {
    Snapshot snapshot = request.tableScan().snapshot();
    Map<NamedReference, ColumnStatistics> columns = new HashMap<>();
    if (snapshot == null) {
      return columns;
    }
    Map<Integer, Long> counts = DistinctCounts.at(request.handle().metadata(), snapshot);
    for (Field field : request.projection().fields()) {
      Long distinct = counts.get(field.id());
      if (distinct != null) {
        NamedReference name = SparkTransforms.reference(List.of(field.name()));
        columns.put(name, new Distinct(OptionalLong.of(Math.min(distinct, rows()))));
      }
    }
    return columns;
  }

  private record Distinct(OptionalLong distinctCount) implements ColumnStatistics {}
}
