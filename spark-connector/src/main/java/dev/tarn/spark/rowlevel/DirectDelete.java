package dev.tarn.spark.rowlevel;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Survivors;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.settings.RowLevelProperties;
import dev.tarn.spark.compat.PredicateText;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.write.SnapshotCommitter;
import dev.tarn.spark.write.WriteSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.filter.Predicate;

/**
 * A DELETE that the commit carries out by itself, without a job: whole files go by their metadata,
 * and a few others are read on the driver. It applies to the table as it is when it lands, so it
 * never conflicts.
 */
public final class DirectDelete {
  /** Past these limits on the files that must be read, the executors do it faster. */
  private static final int MAX_FILES = 32;

  private static final long MAX_BYTES_TO_SEARCH = 256L << 20;
  private static final long MAX_BYTES_TO_COPY = 8L << 20;

  private final WriteSettings settings;
  private final TableHandle handle;

  public DirectDelete(TableHandle table, Map<String, String> options) {
    this.settings = WriteSettings.of(table, options);
    this.handle = settings.handle();
  }

  public boolean canDeleteWhere(Predicate[] predicates) {
    return Stream.of(predicates).allMatch(PredicateText::isPrintable)
        && handle.paddedColumns().storedFilter(predicates).filter(this::isCheap).isPresent();
  }

  public void deleteWhere(Predicate[] predicates) {
    delete(handle.paddedColumns().storedFilter(predicates).orElseThrow(), "DELETE");
  }

  public void truncate() {
    delete(Constant.TRUE, "TRUNCATE");
  }

  private void delete(Expression filter, String statementKind) {
    new SnapshotCommitter(settings, statementKind)
        .commit(FileChange.builder(FileChange.Intent.MODIFY).removeMatching(filter));
  }

  private boolean isCheap(Expression filter) {
    List<ContentFile> toRead =
        TableScan.of(handle.storage(), handle.metadata(), handle.snapshot().orElse(null))
            .where(filter)
            .plan()
            .tasks()
            .stream()
            .filter(task -> task.residual() != Constant.TRUE)
            .map(ScanTask::file)
            .toList();
    boolean copies = Survivors.areCopied(handle.metadata(), RowLevelProperties.DELETE_MODE);
    return toRead.size() <= MAX_FILES
        && toRead.stream().mapToLong(ContentFile::sizeBytes).sum()
            <= (copies ? MAX_BYTES_TO_COPY : MAX_BYTES_TO_SEARCH);
  }
}
