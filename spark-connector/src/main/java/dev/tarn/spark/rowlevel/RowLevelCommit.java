package dev.tarn.spark.rowlevel;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Survivors;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.settings.IsolationLevel;
import dev.tarn.format.settings.RowLevelProperties;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.write.UncommittedFiles;
import dev.tarn.spark.compact.Packing;
import dev.tarn.spark.job.WritingJob;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.write.SnapshotCommitter;
import dev.tarn.spark.write.WriteSettings;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.write.DeltaBatchWrite;
import org.apache.spark.sql.connector.write.DeltaWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.WriterCommitMessage;

/** The driver's end of a statement: it turns the tasks' reports into one commit. */
final class RowLevelCommit implements DeltaBatchWrite {
  private final RowLevelChange statement;
  private final WriteSettings settings;
  private final TableMetadata table;
  private final DeltaWriterFactory writers;
  private final SnapshotCommitter committer;
  private final List<ContentFile> copies = new ArrayList<>();

  private record Loss(ScanTask file, Positions positions) implements Serializable {}

  RowLevelCommit(RowLevelChange statement, WriteSettings settings, DeltaWriterFactory writers) {
    this.statement = statement;
    this.settings = settings;
    this.table = settings.handle().metadata();
    this.writers = writers;
    this.committer = new SnapshotCommitter(settings, statement.command().name());
  }

  @Override
  public DeltaWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return writers;
  }

  /** Only the attempt whose report Spark keeps is committed, so none needs permission. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    TaskChanges tasks = TaskChanges.sum(messages);
    FileChange.Builder change =
        FileChange.builder(FileChange.Intent.MODIFY)
            .basedOn(settings.handle().snapshot().orElse(null))
            .isolation(isolation().from(table.properties()))
            .add(tasks.written());
    statement.reads().forEach(read -> change.read(read.snapshot(), read.filter()));
    List<Loss> losses = losses(tasks.deleted());
    if (Survivors.areCopied(table, mode())) {
      copySurvivors(losses);
      change.remove(losses.stream().map(loss -> loss.file().file()).toList()).add(copies);
    } else {
      losses.forEach(loss -> change.deleteRows(loss.file().file(), loss.positions()));
    }
    committer.commit(change);
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    committer.discard(TaskChanges.sum(messages).written());
    committer.discard(copies);
  }

  @Override
  public String toString() {
    return statement.description();
  }

  private List<Loss> losses(Map<String, Positions> deleted) {
    Map<String, Loss> losses = new LinkedHashMap<>();
    for (TarnScan scan : statement.scans()) {
      for (ScanTask task : scan.plan().tasks()) {
        Positions positions = deleted.get(task.file().path());
        if (positions != null) {
          losses.put(task.file().path(), new Loss(task, positions));
        }
      }
    }
    if (losses.size() != deleted.size()) {
      throw new IllegalStateException(
          statement.description() + " deleted from a file it did not scan");
    }
    return List.copyOf(losses.values());
  }

  private void copySurvivors(List<Loss> losses) {
    if (!losses.isEmpty()) {
      Survivors survivors = new Survivors(table, settings.target());
      Storage storage = settings.handle().storage();
      WritingJob.collect(
              Packing.asTasks(
                      JavaSparkContext.fromSparkContext(SparkSession.active().sparkContext()),
                      losses,
                      loss -> loss.file().file().sizeBytes() + Packing.FILE_COST_BYTES)
                  .map(loss -> survivors.copy(loss.file(), loss.positions())),
              files -> UncommittedFiles.delete(storage, files))
          .forEach(copies::addAll);
    }
  }

  private Setting<RowLevelProperties.Mode> mode() {
    return switch (statement.command()) {
      case DELETE -> RowLevelProperties.DELETE_MODE;
      case UPDATE -> RowLevelProperties.UPDATE_MODE;
      case MERGE -> RowLevelProperties.MERGE_MODE;
    };
  }

  private Setting<IsolationLevel> isolation() {
    return switch (statement.command()) {
      case DELETE -> RowLevelProperties.DELETE_ISOLATION;
      case UPDATE -> RowLevelProperties.UPDATE_ISOLATION;
      case MERGE -> RowLevelProperties.MERGE_ISOLATION;
    };
  }
}
