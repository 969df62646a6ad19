package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.Vector;
import dev.tarn.spark.vector.BatchView;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** One batch of a scan. Spark's batch object is reused, but this is new each time. */
record Rows(ColumnarBatch batch) {
  int count() {
    return batch.numRows();
  }

  Vector column(int ordinal) {
    return BatchView.vectorOf(batch.column(ordinal));
  }
}
