package dev.tarn.format.write;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.write.ParquetWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's rows, in any order, to files of the target size in their partitions. Rows of a
 * partition keep their order. Closing it without {@link #finish} deletes all that it wrote.
 *
 * <p>Each partition's file grows in memory. The writers of a JVM share a quarter of its heap; one
 * that outgrows its share compresses its open pages, and if need be writes out its largest files.
 */
public final class TableWriter implements AutoCloseable {
  private static final AtomicInteger ACTIVE_WRITERS = new AtomicInteger();
  private static final int HEAP_SHARE = 4;
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 1024;
  private static final int MAX_OPEN_STREAMS = 64;
  private static final long MIN_ROW_GROUP_BYTES = 4 << 20;

  /** A partition, with its open file if it has one. */
  static final class Partition {
    private final PartitionTuple tuple;
    private @Nullable DataFileWriter file;
    private long memoryBytes;
    private long rowsAtNextMeasure;
    private boolean isIdle;

    private Partition(PartitionTuple tuple) {
      this.tuple = tuple;
    }
  }

  private final FileFactory factory;
  private final long targetFileBytes;
  private final LongSupplier memoryBudget;
  private final Map<PartitionTuple, Partition> partitions = new LinkedHashMap<>();
  private final List<ContentFile> files = new ArrayList<>();
  private final Uploads uploads = new Uploads();
  private @Nullable Partitioner<Partition> partitioner;
  private long memoryBytes;
  private boolean isClosed;

  public TableWriter(WriteTarget target) {
    this(target, () -> Runtime.getRuntime().maxMemory() / HEAP_SHARE / ACTIVE_WRITERS.get());
  }

  TableWriter(WriteTarget target, LongSupplier memoryBudget) {
    this.factory = FileFactory.of(target);
    this.targetFileBytes = WriteProperties.TARGET_FILE_SIZE_BYTES.from(target.properties());
    this.memoryBudget = memoryBudget;
    ACTIVE_WRITERS.incrementAndGet();
  }

  /** Adds each row of a batch to its partition, and keeps no hold on the batch. */
  public void write(Batch batch) {
    if (partitioner == null) {
      partitioner = new Partitioner<>(factory.target(), this::partition);
    }
    partitioner.split(
        batch, (partition, rows, from, to) -> write(partition, batch, rows, from, to));
  }

  /** Adds a batch whose rows are known to be of one partition. */
  public void write(Batch batch, PartitionTuple tuple) {
    write(partition(tuple), batch, ParquetWriter.allRows(batch.rowCount()), 0, batch.rowCount());
  }

  /** Ends all files, which are on disk on return and now the caller's to commit or delete. */
  public List<ContentFile> finish() {
    for (Partition partition : partitions.values()) {
      if (partitions.size() == 1 && partition.file != null) {
        files.add(partition.file.finish());
        partition.file = null;
      }
      finishFile(partition);
    }
    uploads.awaitAll();
    List<ContentFile> finished = List.copyOf(files);
    files.clear();
    close();
    return finished;
  }

  @Override
  public void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    ACTIVE_WRITERS.decrementAndGet();
    uploads.close();
    openPartitions().forEach(partition -> fileOf(partition).abort());
    partitions.clear();
    partitioner = null;
    UncommittedFiles.delete(factory.target().storage(), files);
    factory.close();
  }

  private Partition partition(PartitionTuple tuple) {
    return partitions.computeIfAbsent(tuple, Partition::new);
  }

  private DataFileWriter fileOf(Partition partition) {
    if (partition.file == null) {
      partition.file = new DataFileWriter(factory, partition.tuple);
    }
    return partition.file;
  }

  private void write(Partition partition, Batch batch, int[] rows, int from, int to) {
    partition.isIdle = false;
    for (int next = from; next < to; next += ROWS_BETWEEN_SIZE_CHECKS) {
      DataFileWriter file = fileOf(partition);
      file.write(batch, rows, next, Math.min(to, next + ROWS_BETWEEN_SIZE_CHECKS));
      if (file.estimatedBytes() >= targetFileBytes) {
        finishFile(partition);
      } else if (file.rowCount() >= partition.rowsAtNextMeasure) {
        measure(partition);
        if (memoryBytes > memoryBudget.getAsLong()) {
          freeMemory(memoryBudget.getAsLong());
        }
      }
    }
  }

  private void measure(Partition partition) {
    DataFileWriter file = partition.file;
    memoryBytes -= partition.memoryBytes;
    partition.memoryBytes = file == null ? 0 : file.memoryBytes();
    memoryBytes += partition.memoryBytes;
    long rows = file == null ? 0 : file.rowCount();
    partition.rowsAtNextMeasure = rows + Math.min(rows / 4, ROWS_BETWEEN_SIZE_CHECKS);
  }

  private void freeMemory(long budget) {
    long goal = budget / 3 * 2;
    List<Partition> open = openPartitions();
    for (int i = 0; i < open.size() && memoryBytes > goal; i++) {
      fileOf(open.get(i)).shrink();
      measure(open.get(i));
    }
    open = openPartitions();
    long streams = open.stream().filter(partition -> fileOf(partition).isStreaming()).count();
    for (Partition partition : open) {
      DataFileWriter file = fileOf(partition);
      if (memoryBytes > goal) {
        streams += file.isStreaming() ? 0 : 1;
        if (partition.isIdle
            || streams > MAX_OPEN_STREAMS
            || file.estimatedBytes() < MIN_ROW_GROUP_BYTES) {
          streams--;
          finishFile(partition);
        } else {
          file.endRowGroup();
          measure(partition);
        }
      }
      partition.isIdle = true;
    }
  }

  /** The partitions with an open file: those that got no rows lately first, then the largest. */
  private List<Partition> openPartitions() {
    return partitions.values().stream()
        .filter(partition -> partition.file != null)
        .sorted(
            Comparator.comparing((Partition partition) -> !partition.isIdle)
                .thenComparingLong(partition -> -partition.memoryBytes))
        .toList();
  }

  private void finishFile(Partition partition) {
    if (partition.file != null) {
      files.add(partition.file.finish(uploads));
      partition.file = null;
      measure(partition);
    }
  }
}
