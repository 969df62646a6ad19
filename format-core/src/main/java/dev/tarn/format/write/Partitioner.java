package dev.tarn.format.write;

import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.parquet.encoding.LongDictionary;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.write.ParquetWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups the rows of batches by partition, without an object per row. Each field numbers its
 * values, pairs of numbers are numbered in turn, and a tuple is made only when a number is new.
 *
 * @param <P> what the caller keeps for each partition
 */
final class Partitioner<P> {
  /** Takes the ascending rows {@code rows[from..to)} of one partition. */
  interface Sink<P> {
    void accept(P partition, int[] rows, int from, int to);
  }

  private final int tupleSize;
  private final Function<PartitionTuple, P> partitionOf;

  /** By position in the tuple; void fields have none. */
  private final Map<Integer, PartitionColumn> columns = new HashMap<>();

  private final List<LongDictionary> pairs = new ArrayList<>();
  private final List<@Nullable P> partitionsById = new ArrayList<>();
  private int[] ids = new int[0];
  private int[] codes = new int[0];
  private long[] keys = new long[0];
  private int[] grouped = new int[0];
  private int[] idsInBatch = new int[0];

  /** By id: first its rows in the batch, then where they go; zero between batches. */
  private int[] cursors = new int[0];

  Partitioner(WriteTarget target, Function<PartitionTuple, P> partitionOf) {
    List<PartitionField> fields = target.spec().fields();
    this.tupleSize = fields.size();
    this.partitionOf = partitionOf;
    for (int i = 0; i < tupleSize; i++) {
      if (!fields.get(i).isVoid()) {
        columns.put(i, new PartitionColumn(fields.get(i), target));
        pairs.add(new LongDictionary());
      }
    }
  }

  void split(Batch batch, Sink<P> sink) {
    int rowCount = batch.rowCount();
    if (columns.isEmpty()) {
      sink.accept(partition(0, batch, 0), ParquetWriter.allRows(rowCount), 0, rowCount);
      return;
    }
    number(batch);
    int groups = group(rowCount);
    int from = 0;
    for (int i = 0; i < groups; i++) {
      int id = idsInBatch[i];
      int to = cursors[id];
      cursors[id] = 0;
      sink.accept(partition(id, batch, grouped[from]), grouped, from, to);
      from = to;
    }
  }

  /** Gives each row its partition's number in {@link #ids}. */
  private void number(Batch batch) {
    int rowCount = batch.rowCount();
    if (ids.length < rowCount) {
      ids = new int[rowCount];
      codes = new int[rowCount];
      keys = new long[rowCount];
      grouped = new int[rowCount];
      idsInBatch = new int[rowCount];
    }
    int step = 0;
    int idLimit = 0;
    for (PartitionColumn column : columns.values()) {
      idLimit = column.number(batch, keys, step == 0 ? ids : codes);
      if (step > 0) {
        for (int row = 0; row < rowCount; row++) {
          keys[row] = ((long) ids[row] << 32) | codes[row];
        }
        pairs.get(step).encode(keys, 0, rowCount, ids);
        idLimit = pairs.get(step).size();
      }
      step++;
    }
    if (cursors.length < idLimit) {
      cursors = Arrays.copyOf(cursors, 2 * idLimit);
    }
  }

  /** A counting sort into {@link #grouped}, which touches only the ids that the batch has. */
  private int group(int rowCount) {
    int groups = 0;
    for (int row = 0; row < rowCount; row++) {
      if (cursors[ids[row]]++ == 0) {
        idsInBatch[groups++] = ids[row];
      }
    }
    int start = 0;
    for (int i = 0; i < groups; i++) {
      int count = cursors[idsInBatch[i]];
      cursors[idsInBatch[i]] = start;
      start += count;
    }
    for (int row = 0; row < rowCount; row++) {
      grouped[cursors[ids[row]]++] = row;
    }
    return groups;
  }

  private P partition(int id, Batch batch, int row) {
    while (partitionsById.size() <= id) {
      partitionsById.add(null);
    }
    P partition = partitionsById.get(id);
    if (partition == null) {
      @Nullable Object[] values = new Object[tupleSize];
      columns.forEach((position, column) -> values[position] = column.value(batch, row));
      partition = partitionOf.apply(PartitionTuple.of(values));
      partitionsById.set(id, partition);
    }
    return partition;
  }
}
