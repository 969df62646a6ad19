package dev.tarn.bench.data;

/** How a shape's rows lie in its table. */
public enum Layout {
  /** As one CREATE TABLE AS SELECT leaves them. */
  PLAIN,
  /** In one partition for each value of the column {@code shard}. */
  PARTITIONED,
  /** In one data file for each source file. */
  FILE_PER_SOURCE_FILE,
  /** Half of them written before a change of schema and partitioning, half after. */
  EVOLVED,
  /** Written by Iceberg, with 1% removed by ten equality delete files. */
  EQUALITY_DELETES;

  /** Whether only Iceberg tables can have it. */
  public boolean needsIcebergFormat() {
    return this == EVOLVED || this == EQUALITY_DELETES;
  }
}
