package dev.tarn.parquet.read;

/** What reading cost and saved, over any number of files read by one thread. */
public final class ReadCounters {
  /** What is counted. */
  public enum Counter {
    FILES_READ,
    BYTES_READ,
    ROW_GROUPS_READ,
    ROW_GROUPS_SKIPPED,
    PAGES_READ,
    /** Pages of wanted columns, in row groups that were read, that were never decompressed. */
    PAGES_SKIPPED,
    ROWS_DELETED
  }

  private final long[] counts = new long[Counter.values().length];

  public void add(Counter counter, long amount) {
    counts[counter.ordinal()] += amount;
  }

  public long get(Counter counter) {
    return counts[counter.ordinal()];
  }
}
