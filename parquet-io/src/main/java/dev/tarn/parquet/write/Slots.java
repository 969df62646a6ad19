package dev.tarn.parquet.write;

import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The entries that some rows make at one depth of a schema: indexes {@code from} to {@code to - 1}
 * of the arrays.
 *
 * @param rows a row of the vector at this depth or, where a null or an empty list further up left
 *     no value, the complement ({@code ~}) of the entry's definition level
 * @param repetitions each entry's repetition level, or null outside lists and maps
 * @param hasGaps whether any of {@code rows} is negative
 */
record Slots(int[] rows, int @Nullable [] repetitions, int from, int to, boolean hasGaps) {

  int count() {
    return to - from;
  }

  /** Turns the rows that are null in {@code vector} into gaps; returns this if there are none. */
  Slots withoutNulls(Vector vector, int definition) {
    if (!vector.mayHaveNulls()) {
      return this;
    }
    boolean[] nulls = vector.nulls();
    int[] kept = new int[count()];
    boolean found = false;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      boolean isNull = row >= 0 && nulls[row];
      kept[i - from] = isNull ? ~definition : row;
      found |= isNull;
    }
    // Slots with repetitions always start at 0, so theirs still line up.
    return found ? new Slots(kept, repetitions, 0, kept.length, true) : this;
  }

  /** The slots of the entries of lists that are defined to {@code definition}. */
  Slots entriesOf(RepeatedVector lists, int definition, int repetition) {
    int[] starts = lists.starts();
    int[] lengths = lists.lengths();
    int total = 0;
    for (int i = from; i < to; i++) {
      total = Math.addExact(total, rows[i] < 0 ? 1 : Math.max(1, lengths[rows[i]]));
    }
    int[] entries = new int[total];
    int[] levels = new int[total];
    boolean gaps = false;
    int next = 0;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      int length = row < 0 ? 0 : lengths[row];
      levels[next] = repetitions == null ? 0 : repetitions[i];
      if (length == 0) {
        entries[next++] = row < 0 ? row : ~definition;
        gaps = true;
        continue;
      }
      int start = starts[row];
      entries[next++] = start;
      for (int entry = 1; entry < length; entry++) {
        levels[next] = repetition;
        entries[next++] = start + entry;
      }
    }
    return new Slots(entries, levels, 0, total, gaps);
  }
}
