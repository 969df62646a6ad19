package dev.tarn.format.scan;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.FileFilter;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a table. {@link #plan} finds the files, {@link TaskPacker} shares them out, and
 * {@code TaskReader} reads them.
 *
 * @param snapshot null for a table that has none yet
 * @param statisticsIds the columns whose statistics the planned files keep
 * @param appendedAfter if set, only files that appends added after this snapshot are read
 */
public record TableScan(
    Storage storage,
    TableMetadata table,
    @Nullable Snapshot snapshot,
    Expression filter,
    Set<Integer> statisticsIds,
    @Nullable Long appendedAfter) {

  /** Every row of a snapshot. */
  public static TableScan of(Storage storage, TableMetadata table, @Nullable Snapshot snapshot) {
    return new TableScan(storage, table, snapshot, Constant.TRUE, Set.of(), null);
  }

  /** Only the rows that also match {@code more}. */
  public TableScan where(Expression more) {
    Expression both = Expressions.withoutImpliedTests(Expressions.and(filter, more));
    return new TableScan(storage, table, snapshot, both, statisticsIds, appendedAfter);
  }

  /** Keeps these columns' statistics on the planned files. */
  public TableScan withStatistics(Set<Integer> fieldIds) {
    return new TableScan(storage, table, snapshot, filter, Set.copyOf(fieldIds), appendedAfter);
  }

  /** Only the rows appended after an ancestor of the snapshot. Other commits are passed over. */
  public TableScan appendsAfter(long snapshotId) {
    return new TableScan(storage, table, snapshot, filter, statisticsIds, snapshotId);
  }

  /** Bounds of a column over the manifests that the filter leaves. They may be loose. */
  public ColumnBounds bounds(Term column) {
    if (snapshot == null) {
      return ColumnBounds.EMPTY;
    }
    Manifests manifests = new Manifests(storage, table);
    FileFilter files = new FileFilter(table, filter);
    List<ManifestFile> left =
        manifests.list(snapshot).stream()
            .filter(
                each ->
                    each.content() == ManifestFile.Content.DATA
                        && files.residual(each) != Constant.FALSE)
            .toList();
    return Parallel.map(
            left,
            manifests.threadsFor(left),
            each -> manifests.bounds(each, Set.of(column.fieldId())).of(column))
        .stream()
        .reduce(ColumnBounds.EMPTY, ColumnBounds::union);
  }

  public ScanPlan plan() {
    return snapshot == null
        ? new ScanPlan(List.of(), 0, 0, 0, 0)
        : new Planner(this, snapshot).plan();
  }
}
