package dev.tarn.spark.rowlevel;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.spark.write.RowWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.connector.write.DeltaWriter;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** One task's share of a statement: it writes the new rows, and gathers the deleted positions. */
final class ChangeWriter implements DeltaWriter<InternalRow> {
  /** {@code target} has the table's own columns. */
  record Factory(WriteTarget target, boolean carriesRowIds) implements DeltaWriterFactory {
    @Override
    public DeltaWriter<InternalRow> createWriter(int partitionId, long taskId) {
      return new ChangeWriter(this);
    }
  }

  private final Factory settings;
  private final Map<UTF8String, Positions.Builder> deleted = new HashMap<>();
  private UTF8String lastFile = UTF8String.EMPTY_UTF8;
  private Positions.Builder lastPositions = new Positions.Builder();
  private @Nullable RowWriter rows;

  /** The row id, and a NULL that stands for the sequence number of the commit to come. */
  private final InternalRow lineage = new GenericInternalRow(2);

  private final JoinedRow withLineage = new JoinedRow();

  private ChangeWriter(Factory settings) {
    this.settings = settings;
  }

  @Override
  public void delete(InternalRow metadata, InternalRow id) {
    UTF8String file = id.getUTF8String(0);
    if (!file.binaryEquals(lastFile)) {
      lastFile = file.copy();
      lastPositions = deleted.computeIfAbsent(lastFile, unused -> new Positions.Builder());
    }
    lastPositions.add(id.getLong(1));
  }

  @Override
  public void update(InternalRow metadata, InternalRow id, InternalRow row) {
    delete(metadata, id);
    addRow(row, settings.carriesRowIds() && !metadata.isNullAt(0) ? metadata.getLong(0) : null);
  }

  @Override
  public void insert(InternalRow row) {
    addRow(row, null);
  }

  private void addRow(InternalRow row, @Nullable Long rowId) {
    if (rows == null) {
      WriteTarget target = settings.target();
      rows = new RowWriter(settings.carriesRowIds() ? target.withRowLineage() : target);
    }
    if (settings.carriesRowIds()) {
      lineage.update(0, rowId);
      rows.write(withLineage.apply(row, lineage));
    } else {
      rows.write(row);
    }
  }

  @Override
  public WriterCommitMessage commit() {
    Map<String, Positions> positions = new HashMap<>();
    deleted.forEach((file, builder) -> positions.put(file.toString(), builder.build()));
    List<ContentFile> files = rows == null ? List.of() : rows.finish();
    return new TaskChanges(files, positions);
  }

  @Override
  public void abort() {
    close();
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
    }
  }
}
