package dev.tarn.format.maintenance.compact;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What a task needs to move the live rows of files into new ones, as batches and with their
 * lineage.
 *
 * @param reader reads the columns of {@code target}, and then each row's position
 */
public record FileRewriter(TaskReader reader, WriteTarget target, Layout layout)
    implements Serializable {
  /** Below this, the writer's estimate of a file's size is mostly of pages yet to be compressed. */
  private static final long MIN_ROLL_BYTES = 8 << 20;

  /** A rewriter whose files are named after the run {@code runId}, a short word. */
  public static FileRewriter of(Table table, Layout layout, String runId) {
    TableMetadata metadata = table.metadata();
    WriteTarget target =
        WriteTarget.of(metadata, table.storage(), metadata.spec(layout.specId()))
            .withSortOrderId(layout.clustering().sortOrderIdIn(metadata))
            .withFileNamePrefix(layout.fileNamePrefix(runId));
    if (metadata.formatVersion() >= 3) {
      target = target.withRowLineage();
    }
    TaskReader reader = TaskReader.of(table.storage(), metadata, withPosition(target.schema()));
    return new FileRewriter(reader, target, layout);
  }

  static Schema withPosition(Schema schema) {
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.add(MetadataColumns.POSITION);
    return schema.withFields(fields);
  }

  /** Copies the rows of a group that needs no sorting. */
  public NewFiles copy(FileGroup group) {
    PartitionTuple partition = requireNonNull(group.partition());
    try (RewriteOutput output = open(group.liveBytes())) {
      for (int number = 0; number < group.inputs().size(); number++) {
        copy(group.inputs().get(number), number, partition, output);
      }
      return output.finish();
    }
  }

  /** Starts files for about so many bytes. */
  RewriteOutput open(long expectedBytes) {
    // What was planned as one file is not cut for being somewhat larger than expected.
    long rollBytes =
        layout.fileCount(expectedBytes) == 1
            ? Math.max(MIN_ROLL_BYTES, 2 * Math.min(layout.targetFileBytes(), Long.MAX_VALUE / 2))
            : layout.targetFileBytes();
    return new RewriteOutput(
        target.withProperties(
            Map.of(WriteProperties.TARGET_FILE_SIZE_BYTES.name(), Long.toString(rollBytes))));
  }

  private void copy(ScanTask input, int number, PartitionTuple partition, RewriteOutput output) {
    int columnCount = target.schema().fields().size();
    try (BatchSource batches = reader.read(input)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        long[] positions = ((LongVector) batch.column(columnCount)).values();
        for (int row = 0; row < batch.rowCount(); row++) {
          output.noteOrigin(number, positions[row]);
        }
        output.write(
            new Batch(batch.rowCount(), batch.columns().subList(0, columnCount)), partition);
      }
    }
  }
}
