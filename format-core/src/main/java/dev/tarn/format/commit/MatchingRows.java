package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.scan.ScanTask;

/** Finds the positions of the live rows that pass a task's filter, decoding only its columns. */
public final class MatchingRows {
  private final Table table;

  public MatchingRows(Table table) {
    this.table = table;
  }

  public Positions in(ScanTask task) {
    throw new UnsupportedOperationException(
        table.name() + " cannot yet read " + task.file().path());
  }
}
