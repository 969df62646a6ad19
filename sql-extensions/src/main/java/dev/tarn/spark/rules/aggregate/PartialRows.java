package dev.tarn.spark.rules.aggregate;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * One task's partial results. When its groups outgrow their memory, it gives them and starts over.
 */
final class PartialRows implements Iterator<InternalRow> {
  private static final long MAX_MEMORY_BYTES =
      Math.min(
          64 << 20,
          Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors());

  private final Iterator<ColumnarBatch> batches;
  private final Supplier<Aggregation> newAggregation;
  private final OutputRow row;
  private @Nullable Aggregation finished;
  private int nextGroup;

  PartialRows(
      Iterator<ColumnarBatch> batches, Supplier<Aggregation> newAggregation, List<DataType> types) {
    this.batches = batches;
    this.newAggregation = newAggregation;
    this.row = new OutputRow(types);
  }

  @Override
  public boolean hasNext() {
    while (true) {
      if (finished != null) {
        nextGroup = finished.nextGroupFrom(nextGroup);
        if (nextGroup < finished.groupCount()) {
          return true;
        } else if (!batches.hasNext()) {
          return false;
        }
      }
      finished = newAggregation.get();
      nextGroup = 0;
      while (finished.memoryBytes() < MAX_MEMORY_BYTES && batches.hasNext()) {
        finished.add(batches.next());
      }
    }
  }

  @Override
  public InternalRow next() {
    if (!hasNext() || finished == null) {
      throw new NoSuchElementException();
    }
    row.start();
    finished.write(nextGroup++, row);
    return row.finish();
  }
}
