package dev.tarn.format.read;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.write.DataFileWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of single values, to and from batches. */
public final class Batches {
  private static final int BATCH_ROWS = 100;

  private Batches() {}

  public static BatchSource of(Schema schema, List<List<@Nullable Object>> rows) {
    return new BatchSource() {
      private int next;

      @Override
      public @Nullable Batch next() {
        List<Vector> vectors = Vectors.create(schema.fields());
        int count = Math.min(BATCH_ROWS, rows.size() - next);
        for (int row = 0; row < count; row++, next++) {
          for (int i = 0; i < vectors.size(); i++) {
            Vectors.set(schema.fields().get(i).type(), vectors.get(i), row, rows.get(next).get(i));
          }
        }
        return count == 0 ? null : new Batch(count, vectors);
      }

      @Override
      public void close() {}
    };
  }

  /** Writes rows to one local file of an unpartitioned table. */
  public static ContentFile write(TableMetadata table, List<List<@Nullable Object>> rows) {
    return DataFileWriter.writeOne(
        WriteTarget.of(table, Storage.local()), PartitionTuple.EMPTY, of(table.schema(), rows));
  }

  public static List<List<@Nullable Object>> rowsOf(Schema schema, BatchSource source) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (source) {
      for (Batch batch = source.next(); batch != null; batch = source.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          List<@Nullable Object> values = new ArrayList<>();
          for (Field field : schema.fields()) {
            values.add(Vectors.get(field.type(), batch.column(values.size()), row));
          }
          rows.add(values);
        }
      }
    }
    return rows;
  }
}
