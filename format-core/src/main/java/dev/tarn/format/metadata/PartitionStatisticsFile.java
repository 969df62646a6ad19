package dev.tarn.format.metadata;

/** A file of per-partition totals for one snapshot. */
public record PartitionStatisticsFile(long snapshotId, String path, long fileSizeBytes) {}
