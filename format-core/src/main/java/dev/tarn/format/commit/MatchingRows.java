package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.LongVector;

/** Finds the positions of the live rows that pass a task's filter, decoding only its columns. */
public final class MatchingRows {
  private final TaskReader reader;

  public MatchingRows(Table table) {
    reader = TaskReader.of(table.storage(), table.metadata(), Schema.of(MetadataColumns.POSITION));
  }

  public Positions in(ScanTask task) {
    Positions.Builder matches = new Positions.Builder();
    try (BatchSource rows = reader.read(task)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        long[] positions = ((LongVector) batch.column(0)).values();
        for (int row = 0; row < batch.rowCount(); row++) {
          matches.add(positions[row]);
        }
      }
    }
    return matches.build();
  }
}
