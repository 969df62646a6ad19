package dev.tarn.format.changes;

import dev.tarn.format.deletes.PositionDeletes;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.scan.RequiredColumns;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Reads the rows of {@link ChangeTask}s. The projection may hold any of {@link #COLUMNS}. */
public record ChangeReader(TaskReader rows, Schema projection) implements Serializable {
  /** What the feed has beside the table's own columns. */
  public static final List<Field> COLUMNS =
      List.of(
          MetadataColumns.CHANGE_TYPE,
          MetadataColumns.CHANGE_ORDINAL,
          MetadataColumns.COMMIT_SNAPSHOT_ID);

  public static ChangeReader of(Storage storage, TableMetadata table, Schema projection) {
    List<Field> stored = projection.fields().stream().filter(f -> !isChangeColumn(f)).toList();
    Schema columns = RequiredColumns.allowingOldNulls(Schema.of(stored), table);
    return new ChangeReader(TaskReader.of(storage, table, columns), projection);
  }

  /** Reads tasks one after another. */
  public BatchSource read(List<ChangeTask> tasks) {
    List<Vector> constants = Vectors.create(COLUMNS);
    return BatchSource.concat(
        tasks, task -> open(task).map(batch -> withChangeColumns(batch, task, constants)));
  }

  private BatchSource open(ChangeTask task) {
    List<ContentFile> otherDeletes = task.otherDeletes();
    ScanTask live = task.live();
    return otherDeletes == null
        ? rows.read(live)
        : rows.read(live, deletedOnlyBy(live, otherDeletes));
  }

  private Positions deletedOnlyBy(ScanTask live, List<ContentFile> otherDeletes) {
    if (Stream.concat(live.deletes().stream(), otherDeletes.stream())
        .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)) {
      return livePositions(live).without(livePositions(live.withDeletes(otherDeletes)));
    }
    String path = live.file().path();
    return PositionDeletes.load(rows.storage(), path, otherDeletes)
        .without(PositionDeletes.load(rows.storage(), path, live.deletes()));
  }

  private Positions livePositions(ScanTask task) {
    Positions.Builder live = new Positions.Builder();
    try (BatchSource batches =
        rows.withProjection(Schema.of(MetadataColumns.POSITION)).read(task)) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        long[] positions = ((LongVector) batch.column(0)).values();
        for (int row = 0; row < batch.rowCount(); row++) {
          live.add(positions[row]);
        }
      }
    }
    return live.build();
  }

  private Batch withChangeColumns(Batch batch, ChangeTask task, List<Vector> constants) {
    List<Object> values = List.of(task.type().name(), task.ordinal(), task.snapshotId());
    Iterator<Vector> stored = batch.columns().iterator();
    List<Vector> columns = new ArrayList<>();
    for (Field field : projection.fields()) {
      int index = indexOf(field);
      if (index < 0) {
        columns.add(stored.next());
      } else {
        Vector constant = constants.get(index);
        constant.reset();
        Vectors.fill(field.type(), constant, batch.rowCount(), values.get(index));
        columns.add(constant);
      }
    }
    return new Batch(batch.rowCount(), columns);
  }

  private static boolean isChangeColumn(Field field) {
    return indexOf(field) >= 0;
  }

  private static int indexOf(Field field) {
    return COLUMNS.stream().map(Field::id).toList().indexOf(field.id());
  }
}
