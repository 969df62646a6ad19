package dev.tarn.format.read;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.read.foreign.Binding;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.read.foreign.RowFile;
import dev.tarn.format.schema.Field;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the rows of a whole Avro or ORC file into batches. */
final class ForeignBatches implements BatchSource {
  private static final int BATCH_ROWS = 1024;

  private final RowFile file;
  private final List<Binding> columns;
  private final List<Vector> vectors;
  private final long expectedRows;
  private long rowsRead;

  ForeignBatches(FileRequest request, List<Field> fields) {
    ContentFile stored = request.file();
    this.file = RowFile.open(request.storage(), stored.path(), stored.sizeBytes(), stored.format());
    try {
      FileColumn schema = request.ignoresFileIds() ? file.schema().withoutIds() : file.schema();
      Binding root = Binding.of(fields, schema, request.mapping(), request.constants());
      file.select(root);
      this.columns = root.children();
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
    this.vectors = Vectors.create(fields);
    this.expectedRows = stored.recordCount();
  }

  @Override
  public @Nullable Batch next() {
    vectors.forEach(Vector::reset);
    int rows = 0;
    while (rows < BATCH_ROWS && file.next()) {
      for (int i = 0; i < columns.size(); i++) {
        Binding column = columns.get(i);
        Vectors.set(column.field().type(), vectors.get(i), rows, column.valueOr(file::value));
      }
      rows++;
    }
    rowsRead += rows;
    // Avro takes a file that was cut short for one that has ended.
    if (rows == 0 && rowsRead < expectedRows) {
      throw new IllegalStateException(
          "it ends after %d of %d rows".formatted(rowsRead, expectedRows));
    }
    return rows == 0 ? null : new Batch(rows, vectors);
  }

  @Override
  public void close() {
    file.close();
  }
}
