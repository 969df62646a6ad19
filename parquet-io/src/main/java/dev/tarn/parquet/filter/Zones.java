package dev.tarn.parquet.filter;

import dev.tarn.parquet.vector.Vector;

/**
 * A column's statistics over consecutive stretches of a row group: its pages, or the whole as one.
 * Bounds leave out NaN and may be truncated.
 *
 * @param firstRows each zone's first row, and then the row group's row count
 * @param lower a row for each zone, null where the bound is unknown
 * @param nullCounts negative where unknown
 */
public record Zones(long[] firstRows, Vector lower, Vector upper, long[] nullCounts) {
  public int count() {
    return nullCounts.length;
  }

  public boolean mayHaveNull(int zone) {
    return nullCounts[zone] != 0;
  }

  public boolean isAllNull(int zone) {
    return nullCounts[zone] == firstRows[zone + 1] - firstRows[zone];
  }
}
