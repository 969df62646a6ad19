package dev.tarn.parquet.write;

import java.util.Map;

/**
 * How a file is laid out.
 *
 * @param rowGroupBytes the compressed size at which a row group ends
 * @param pageBytes the uncompressed size at which a page ends
 * @param pageRows every column starts a page at each multiple of this many rows of a row group
 * @param dictionaryBytes the size at which a dictionary is given up
 * @param deltaEncodings whether columns without a dictionary may use the DELTA encodings
 * @param bloomFilters the columns that get a bloom filter, by field id
 */
public record WriterOptions(
    long rowGroupBytes,
    int pageBytes,
    int pageRows,
    int dictionaryBytes,
    boolean deltaEncodings,
    Map<Integer, Bloom> bloomFilters) {

  /** A bloom filter is as small as its false positive rate allows, up to {@code maxBytes}. */
  public record Bloom(double falsePositiveRate, int maxBytes) {}

  public WriterOptions {
    bloomFilters = Map.copyOf(bloomFilters);
  }
}
