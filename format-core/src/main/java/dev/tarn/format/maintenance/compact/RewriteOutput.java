package dev.tarn.format.maintenance.compact;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.write.FileLocations;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.UncommittedFiles;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows that arrive partition by partition, and remembers where each came from. Closing it
 * without {@link #finish} deletes what it wrote.
 */
final class RewriteOutput implements AutoCloseable {
  private final WriteTarget target;
  private final RowOrigins.Builder origins;
  private final List<ContentFile> files = new ArrayList<>();
  private @Nullable TableWriter writer;
  private @Nullable PartitionTuple partition;

  RewriteOutput(WriteTarget target) {
    this.target = target;
    String folder = FileLocations.dataFolder(target.tableLocation(), target.properties());
    this.origins = new RowOrigins.Builder(Locations.join(folder, UUID.randomUUID() + ".origins"));
  }

  /** Says where the next row comes from. Call it once for each row that is written, in order. */
  void noteOrigin(int inputNumber, long position) {
    origins.add(inputNumber, position);
  }

  void write(Batch batch, PartitionTuple tuple) {
    if (!tuple.equals(partition)) {
      endPartition();
      partition = tuple;
    }
    if (writer == null) {
      writer = new TableWriter(target);
    }
    writer.write(batch, tuple);
  }

  NewFiles finish() {
    endPartition();
    NewFiles written = new NewFiles(files, origins.build(target.storage()));
    files.clear();
    return written;
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
    UncommittedFiles.delete(target.storage(), files);
  }

  private void endPartition() {
    if (writer != null) {
      files.addAll(writer.finish());
      writer = null;
    }
  }
}
