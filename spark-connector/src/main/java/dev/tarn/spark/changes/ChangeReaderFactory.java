package dev.tarn.spark.changes;

import dev.tarn.format.changes.ChangeReader;
import dev.tarn.format.changes.ChangeTask;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.spark.read.BatchReader;
import dev.tarn.spark.vector.BatchView;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Opens groups of change tasks as batches, on the executors. */
record ChangeReaderFactory(ChangeReader reader, StructType readSchema)
    implements PartitionReaderFactory {
  record Partition(List<ChangeTask> tasks) implements InputPartition {}

  @Override
  public boolean supportColumnarReads(InputPartition partition) {
    return true;
  }

  @Override
  public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
    ReadCounters counters = new ReadCounters();
    return new BatchReader(
        reader.read(((Partition) partition).tasks()),
        new BatchView(reader.projection().fields(), readSchema),
        counters,
        Long.MAX_VALUE);
  }

  @Override
  public PartitionReader<InternalRow> createReader(InputPartition partition) {
    throw new UnsupportedOperationException("Changes are read as batches only");
  }
}
