package dev.tarn.parquet.vector;

import java.util.Arrays;
import java.util.List;

/**
 * A column whose rows are runs of entries in child vectors. There may be gaps between the runs, as
 * after {@link #retain}.
 */
public abstract sealed class RepeatedVector extends Vector permits ListVector, MapVector {
  private final List<Vector> children;
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int entryCount;

  RepeatedVector(List<Vector> children) {
    this.children = children;
  }

  /** A list's elements, or a map's keys and values. */
  public final List<Vector> children() {
    return children;
  }

  /** Each row's first entry in the children, to read or to fill in bulk. */
  public final int[] starts() {
    return starts;
  }

  /** Each row's number of entries, to read or to fill in bulk. */
  public final int[] lengths() {
    return lengths;
  }

  /** Gives a row {@code length} new entries, growing the children, and returns the first. */
  public final int allocate(int row, int length) {
    int start = entryCount;
    entryCount = Math.addExact(start, length);
    starts[row] = start;
    lengths[row] = length;
    for (int i = 0; i < children.size(); i++) {
      children.get(i).ensureCapacity(entryCount);
    }
    return start;
  }

  @Override
  public final void reset() {
    super.reset();
    entryCount = 0;
    children.forEach(Vector::reset);
  }

  @Override
  final void resize(int capacity) {
    starts = Arrays.copyOf(starts, capacity);
    lengths = Arrays.copyOf(lengths, capacity);
  }

  @Override
  final void retainValues(int[] rows, int count) {
    for (int i = 0; i < count; i++) {
      starts[i] = starts[rows[i]];
      lengths[i] = lengths[rows[i]];
    }
  }

  @Override
  final void copyValues(Vector source, int[] rows, int from, int to, int at) {
    RepeatedVector runs = (RepeatedVector) source;
    int firstEntry = entryCount;
    for (int i = from; i < to; i++) {
      allocate(at + i - from, runs.isNull(rows[i]) ? 0 : runs.lengths[rows[i]]);
    }
    int[] entries = new int[entryCount - firstEntry];
    int next = 0;
    for (int i = from; i < to; i++) {
      for (int entry = 0; entry < lengths[at + i - from]; entry++) {
        entries[next++] = runs.starts[rows[i]] + entry;
      }
    }
    for (int i = 0; i < children.size(); i++) {
      children.get(i).copyFrom(runs.children.get(i), entries, 0, entries.length, firstEntry);
    }
  }
}
