package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Keeps a branch from going back to rows with nulls in a column that has been made NOT NULL since.
 * Engines trust that promise, and would read such a null as zero.
 */
public final class RequiredColumns {
  private RequiredColumns() {}

  /**
   * Checks that files from an earlier snapshot fit today's required columns, as far as their
   * statistics tell.
   */
  public static void check(
      Table table, Snapshot origin, Function<Set<Integer>, List<ContentFile>> filesWithStatistics) {
    Schema then = table.metadata().schemaOf(origin);
    Schema now = table.metadata().schema();
    Set<Integer> tightened =
        now.allFields().stream()
            .filter(
                field ->
                    field.required()
                        && then.findField(field.id())
                            .filter(before -> !before.required())
                            .isPresent())
            .map(Field::id)
            .collect(Collectors.toSet());
    List<ContentFile> files =
        tightened.isEmpty() ? List.of() : filesWithStatistics.apply(tightened);
    for (int id : tightened) {
      if (!files.stream().allMatch(file -> SchemaCheck.hasNoNulls(file.statistics().get(id)))) {
        throw new TarnException(
            ErrorCode.SCHEMA_MISMATCH,
            """
            Snapshot %d of %s may hold NULL in column '%s', which has been made NOT NULL since. Run ALTER COLUMN ... \
            DROP NOT NULL first.\
            """
                .formatted(origin.id(), table.name(), now.nameOf(id)));
      }
    }
  }

  /**
   * Checks each branch that is moved to an existing snapshot. The heads of branches were checked
   * when the column changed.
   */
  static void checkMoves(Table table, List<Change> changes) {
    TableMetadata base = table.metadata();
    for (Change change : changes) {
      if (change instanceof Change.SetRef move
          && move.ref().isBranch()
          && !isHead(base, move.ref().snapshotId())) {
        base.snapshot(move.ref().snapshotId())
            .ifPresent(
                target ->
                    check(
                        table,
                        target,
                        ids ->
                            TableScan.of(table.storage(), base, target)
                                .withStatistics(ids)
                                .plan()
                                .tasks()
                                .stream()
                                .map(ScanTask::file)
                                .toList()));
      }
    }
  }

  private static boolean isHead(TableMetadata table, long snapshotId) {
    return table.refs().values().stream()
        .anyMatch(ref -> ref.isBranch() && ref.snapshotId() == snapshotId);
  }
}
