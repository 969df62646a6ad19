package dev.tarn.spark.rules.rows;

import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.spark.vector.BatchView;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Builds a block of rows at a time, small enough to stay in the processor's cache. */
final class RowIterator extends AbstractIterator<InternalRow> {
  private static final int BLOCK_BYTES = 24 << 10;
  private static final int MIN_BLOCK_ROWS = 32;

  /** A block of large rows ends here, however few they are. */
  private static final int MAX_BLOCK_BYTES = 1 << 20;

  private final Iterator<ColumnarBatch> batches;
  private final List<Integer> ordinals;
  private final ValueEncoder[] columns;
  private final int nullBytes;
  private final int fixedBytes;
  private final UnsafeRow row;
  private final RowBlock block = new RowBlock();

  private int[] sizes = new int[0];
  private int rowCount;
  private int next;

  RowIterator(Iterator<ColumnarBatch> batches, List<Integer> ordinals, List<DataType> types) {
    this.batches = batches;
    this.ordinals = ordinals;
    columns = types.stream().map(ValueEncoder::of).toArray(ValueEncoder[]::new);
    nullBytes = UnsafeRow.calculateBitSetWidthInBytes(columns.length);
    fixedBytes = nullBytes + Long.BYTES * columns.length;
    row = new UnsafeRow(columns.length);
  }

  @Override
  public boolean hasNext() {
    return next < rowCount || nextBatch();
  }

  @Override
  public InternalRow next() {
    if (next == block.to) {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      buildBlock();
    }
    row.pointTo(block.bytes, Platform.BYTE_ARRAY_OFFSET + (long) block.starts[next], sizes[next]);
    next++;
    return row;
  }

  private boolean nextBatch() {
    if (!batches.hasNext()) {
      return false;
    }
    ColumnarBatch batch = batches.next();
    rowCount = batch.numRows();
    next = 0;
    block.to = 0;
    if (sizes.length < rowCount) {
      sizes = new int[rowCount];
      block.starts = new int[rowCount];
      block.used = new int[rowCount];
    }
    Arrays.fill(sizes, 0, rowCount, fixedBytes);
    for (int i = 0; i < columns.length; i++) {
      columns[i].show(BatchView.vectorOf(batch.column(ordinals.get(i))));
      columns[i].addSizes(sizes, rowCount);
    }
    return hasNext();
  }

  private void buildBlock() {
    int end = next;
    int total = 0;
    do {
      block.starts[end] = total;
      total = Math.addExact(total, sizes[end++]);
    } while (end < rowCount
        && total < (end - next < MIN_BLOCK_ROWS ? MAX_BLOCK_BYTES : BLOCK_BYTES));
    if (block.bytes.length - Bytes.PADDING < total) {
      block.bytes = new byte[Math.max(total + Bytes.PADDING, 2 * Math.min(total, MAX_BLOCK_BYTES))];
    }
    // Spark compares and hashes rows by their bytes, so every unused one must be zero.
    Arrays.fill(block.bytes, 0, total, (byte) 0);
    Arrays.fill(block.used, next, end, fixedBytes);
    block.from = next;
    block.to = end;
    for (int i = 0; i < columns.length; i++) {
      columns[i].writeColumn(block, i, nullBytes + Long.BYTES * i);
    }
  }
}
