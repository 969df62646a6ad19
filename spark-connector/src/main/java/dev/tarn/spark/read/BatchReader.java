package dev.tarn.spark.read;

import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.spark.vector.BatchView;
import java.util.Objects;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Hands a source's batches to Spark. */
public final class BatchReader implements PartitionReader<ColumnarBatch> {
  private final BatchSource batches;
  private final BatchView view;
  private final ReadCounters counters;
  private long rowsWanted;
  private @Nullable ColumnarBatch current;

  /** A reader that stops after {@code rowsWanted} rows, and reports the source's counters. */
  public BatchReader(BatchSource batches, BatchView view, ReadCounters counters, long rowsWanted) {
    this.batches = batches;
    this.view = view;
    this.counters = counters;
    this.rowsWanted = rowsWanted;
  }

  @Override
  public boolean next() {
    Batch batch = rowsWanted > 0 ? batches.next() : null;
    if (batch == null) {
      return false;
    }
    current = view.show(batch);
    current.setNumRows((int) Math.min(batch.rowCount(), rowsWanted));
    rowsWanted -= batch.rowCount();
    return true;
  }

  @Override
  public ColumnarBatch get() {
    return Objects.requireNonNull(current);
  }

  @Override
  public CustomTaskMetric[] currentMetricsValues() {
    return ReadMetrics.valuesOf(counters);
  }

  @Override
  public void close() {
    InputFileBlockHolder.unset();
    batches.close();
  }
}
