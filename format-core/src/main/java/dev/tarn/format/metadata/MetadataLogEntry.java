package dev.tarn.format.metadata;

/** An earlier metadata file of the table, and when it was written. */
public record MetadataLogEntry(long timestampMillis, String metadataFile) {}
