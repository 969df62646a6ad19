package dev.tarn.parquet.filter;

import java.util.Arrays;

/** Rows of a row group, as ascending ranges that do not touch. Ends are exclusive. */
public final class RowRanges {
  private long[] edges = new long[2];
  private int edgeCount;

  /** Rows {@code 0} to {@code rowCount - 1}. */
  public static RowRanges all(long rowCount) {
    RowRanges all = new RowRanges();
    all.add(0, rowCount);
    return all;
  }

  /** Adds a range that starts no earlier than the last one added. */
  public void add(long start, long end) {
    if (start >= end) {
      return;
    }
    if (edgeCount > 0 && start <= edges[edgeCount - 1]) {
      edges[edgeCount - 1] = Math.max(end, edges[edgeCount - 1]);
      return;
    }
    if (edgeCount == edges.length) {
      edges = Arrays.copyOf(edges, 2 * edgeCount);
    }
    edges[edgeCount++] = start;
    edges[edgeCount++] = end;
  }

  public int count() {
    return edgeCount / 2;
  }

  public long start(int range) {
    return edges[2 * range];
  }

  public long end(int range) {
    return edges[2 * range + 1];
  }

  public long rowCount() {
    long rows = 0;
    for (int range = 0; range < count(); range++) {
      rows += end(range) - start(range);
    }
    return rows;
  }

  /** Whether any row from {@code start} up to {@code end} is in here. */
  public boolean overlaps(long start, long end) {
    int found = Arrays.binarySearch(edges, 0, edgeCount, start);
    int nextEdge = found >= 0 ? found + 1 : -found - 1;
    return nextEdge % 2 == 1 || (nextEdge < edgeCount && edges[nextEdge] < end);
  }

  public RowRanges union(RowRanges other) {
    RowRanges union = new RowRanges();
    for (int mine = 0, theirs = 0; mine < count() || theirs < other.count(); ) {
      if (theirs == other.count() || (mine < count() && start(mine) <= other.start(theirs))) {
        union.add(start(mine), end(mine++));
      } else {
        union.add(other.start(theirs), other.end(theirs++));
      }
    }
    return union;
  }

  public RowRanges intersection(RowRanges other) {
    RowRanges common = new RowRanges();
    for (int mine = 0, theirs = 0; mine < count() && theirs < other.count(); ) {
      common.add(
          Math.max(start(mine), other.start(theirs)), Math.min(end(mine), other.end(theirs)));
      if (end(mine) <= other.end(theirs)) {
        mine++;
      } else {
        theirs++;
      }
    }
    return common;
  }
}
