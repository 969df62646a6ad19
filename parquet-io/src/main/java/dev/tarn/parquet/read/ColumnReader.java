package dev.tarn.parquet.read;

import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.vector.Vector;
import java.util.List;

/** Reads one top-level column, of any shape, for the rows that the caller selects. */
public final class ColumnReader implements AutoCloseable {
  private final FieldReader root;
  private final List<LeafReader> leaves;

  /** A reader of what {@code root} describes. */
  public ColumnReader(FieldReader root) {
    this.root = root;
    this.leaves = root.leaves();
  }

  /** Moves to the start of a row group. Nothing is read until rows are asked for. */
  public void open(RowGroup group) {
    leaves.forEach(leaf -> leaf.open(group));
  }

  /**
   * The selected rows of the open row group, which come after all that were read before. The vector
   * is the same each time, and valid until the next call on this reader.
   */
  public Vector read(RowSelection rows) {
    root.clear();
    for (LeafReader leaf : leaves) {
      leaf.read(rows);
    }
    boolean wholeSpan = rows.runCount() == 0;
    root.assemble(wholeSpan ? rows.span() : rows.count());
    if (wholeSpan && !rows.isAll()) {
      root.vector().retain(rows.offsets(), rows.count());
    }
    return root.vector();
  }

  /** Adds the open row group's pages, read and skipped, to the file's counters. */
  public void countPages() {
    leaves.forEach(LeafReader::countPages);
  }

  @Override
  public void close() {
    leaves.forEach(LeafReader::close);
  }

  List<LeafReader> leaves() {
    return leaves;
  }
}
