package dev.tarn.format.maintenance.compact;

import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes one slice of a sorted group. Closing it without {@link #finish} deletes what it wrote. */
public final class SliceWriter implements AutoCloseable {
  private final RewriteOutput output;
  private final @Nullable PartitionTuple partition;
  private final List<KeyPart> partitionKeys;

  SliceWriter(
      RewriteOutput output, @Nullable PartitionTuple partition, List<KeyPart> partitionKeys) {
    this.output = output;
    this.partition = partition;
    this.partitionKeys = partitionKeys;
  }

  /** Takes the next rows in order, whose last column is their key. */
  public void write(Batch keyed) {
    int keyColumn = keyed.columns().size() - 1;
    BytesVector keys = (BytesVector) keyed.column(keyColumn);
    ByteBuffer keyBytes = ByteBuffer.wrap(keys.data());
    for (int row = 0; row < keyed.rowCount(); row++) {
      GroupOrder.noteOrigin(keyBytes, keys.start(row) + keys.length(row), output);
    }
    Batch batch = new Batch(keyed.rowCount(), keyed.columns().subList(0, keyColumn));
    if (partition == null) {
      writeByPartition(batch);
    } else {
      output.write(batch, partition);
    }
  }

  public NewFiles finish() {
    return output.finish();
  }

  @Override
  public void close() {
    output.close();
  }

  private void writeByPartition(Batch batch) {
    PartitionTuple last = partitionOf(batch, batch.rowCount() - 1);
    int start = 0;
    while (start < batch.rowCount()) {
      PartitionTuple tuple = partitionOf(batch, start);
      int end = tuple.equals(last) ? batch.rowCount() : start + 1;
      while (end < batch.rowCount() && partitionOf(batch, end).equals(tuple)) {
        end++;
      }
      output.write(end - start == batch.rowCount() ? batch : copy(batch, start, end), tuple);
      start = end;
    }
  }

  private PartitionTuple partitionOf(Batch batch, int row) {
    @Nullable Object[] values = new Object[partitionKeys.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = partitionKeys.get(i).value(batch, row);
    }
    return PartitionTuple.of(values);
  }

  private static Batch copy(Batch batch, int start, int end) {
    int[] rows = IntStream.range(start, end).toArray();
    List<Vector> columns = new ArrayList<>();
    for (Vector column : batch.columns()) {
      Vector copy = column.emptyLike();
      copy.copyFrom(column, rows, 0, rows.length, 0);
      columns.add(copy);
    }
    return new Batch(rows.length, columns);
  }
}
