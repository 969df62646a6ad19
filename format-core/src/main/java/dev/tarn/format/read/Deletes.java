package dev.tarn.format.read;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What removes rows of one data file.
 *
 * @param positions null if no row is deleted by position
 * @param tests each keeps the rows that some equality deletes leave
 */
public record Deletes(@Nullable PositionMask positions, List<RowTest> tests) {
  public static final Deletes NONE = new Deletes(null, List.of());

  /** Some positions in the file. */
  @FunctionalInterface
  public interface PositionMask {
    /** A bit for each of {@code rowCount} rows from {@code start}, set if the row is deleted. */
    long[] mask(long start, int rowCount);
  }
}
