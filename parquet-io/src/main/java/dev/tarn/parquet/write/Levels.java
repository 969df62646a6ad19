package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.encoding.RleEncoder;
import java.util.Arrays;

/** The repetition or definition levels of the open page. A page of one level stores none. */
final class Levels {
  private static final int[] NONE = new int[0];

  private final int max;
  private int[] levels = NONE;
  private int stored;

  /** How many levels equal to {@link #max} follow the stored ones. */
  private int trailingMax;

  Levels(int max) {
    this.max = max;
  }

  void addMax(int count) {
    trailingMax += count;
  }

  void add(int[] source, int from, int to) {
    int at = reserve(to - from);
    System.arraycopy(source, from, levels, at, to - from);
  }

  /** Adds the slots' definition levels, and lists the rows that have a value in {@code present}. */
  int addDefinitions(Slots slots, int[] present) {
    int at = reserve(slots.count()) - slots.from();
    int[] rows = slots.rows();
    int[] target = levels;
    int count = 0;
    for (int i = slots.from(); i < slots.to(); i++) {
      // No branches: scattered nulls would defeat their prediction.
      int row = rows[i];
      int gap = row >> 31;
      target[at + i] = (~row & gap) | (max & ~gap);
      present[count] = row;
      count += 1 + gap;
    }
    return count;
  }

  /** Appends the levels as a version 1 page holds them, and starts afresh. */
  void drainTo(ByteSink out) {
    if (max > 0) {
      int lengthAt = out.reserve(Integer.BYTES);
      if (stored > 0) {
        reserve(0);
        RleEncoder.encode(levels, stored, RleEncoder.widthOf(max), out);
      } else {
        RleEncoder.writeRun(max, trailingMax, RleEncoder.widthOf(max), out);
      }
      out.setInt(lengthAt, out.size() - lengthAt - Integer.BYTES);
    }
    stored = 0;
    trailingMax = 0;
  }

  int storedCount() {
    return stored;
  }

  long memoryBytes() {
    return (long) levels.length * Integer.BYTES;
  }

  /** Frees the buffer, which must be drained. */
  void release() {
    levels = NONE;
  }

  private int reserve(int count) {
    int at = stored + trailingMax;
    if (at + count > levels.length) {
      levels = Arrays.copyOf(levels, Math.max(at + count, 2 * levels.length));
    }
    Arrays.fill(levels, stored, at, max);
    stored = at + count;
    trailingMax = 0;
    return at;
  }
}
