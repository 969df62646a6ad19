package dev.tarn.format.commit;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.DeltaProperties;
import dev.tarn.format.settings.RowLevelProperties;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Copy-on-write: writes a data file again without some of its rows. The others keep their ids. */
public final class Survivors implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TaskReader reader;
  private final WriteTarget target;

  /** {@code target} has the table's own columns. */
  public Survivors(TableMetadata table, WriteTarget target) {
    this.target = table.formatVersion() >= 3 ? target.withRowLineage() : target;
    List<Field> columns = new ArrayList<>(this.target.schema().fields());
    columns.add(MetadataColumns.POSITION);
    this.reader = TaskReader.of(target.storage(), table, Schema.of(columns));
  }

  /**
   * Whether a statement in this mode copies them. Format version 1 and Delta readers have no other
   * way.
   */
  public static boolean areCopied(TableMetadata table, Setting<RowLevelProperties.Mode> mode) {
    return table.formatVersion() == 1
        || DeltaProperties.PUBLISH.from(table.properties())
        || mode.from(table.properties()) == RowLevelProperties.Mode.COPY_ON_WRITE;
  }

  /** Returns the files that hold the live rows of a whole file, apart from {@code dropped}. */
  public List<ContentFile> copy(ScanTask file, Positions dropped) {
    int order = Objects.requireNonNullElse(file.file().sortOrderId(), 0);
    try (BatchSource rows = reader.read(file.withResidual(Constant.TRUE));
        TableWriter writer = new TableWriter(target.withSortOrderId(order))) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        Batch kept = without(dropped, batch);
        if (kept.rowCount() > 0) {
          writer.write(kept);
        }
      }
      return writer.finish();
    }
  }

  private static Batch without(Positions dropped, Batch batch) {
    int last = batch.columns().size() - 1;
    long[] positions = ((LongVector) batch.column(last)).values();
    int[] kept = new int[batch.rowCount()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      kept[count] = row;
      count += dropped.contains(positions[row]) ? 0 : 1;
    }
    return new Batch(batch.rowCount(), batch.columns().subList(0, last)).retain(kept, count);
  }
}
