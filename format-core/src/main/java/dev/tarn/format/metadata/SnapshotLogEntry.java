package dev.tarn.format.metadata;

/** A moment at which the main branch moved, and where to. */
public record SnapshotLogEntry(long timestampMillis, long snapshotId) {}
