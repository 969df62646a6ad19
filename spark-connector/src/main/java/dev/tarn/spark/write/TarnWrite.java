package dev.tarn.spark.write;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.distributions.Distribution;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.RequiresDistributionAndOrdering;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingWrite;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** An append or an overwrite, as Spark plans and runs it. */
public final class TarnWrite implements RequiresDistributionAndOrdering {
  private final WriteSettings settings;
  private final WriteMode mode;
  private final WriteDistribution layout;
  private final Overwrites overwrites;
  private final LogicalWriteInfo info;

  TarnWrite(WriteSettings settings, WriteMode mode, LogicalWriteInfo info) {
    this.info = info;
    this.settings = settings;
    this.mode = mode;
    this.overwrites = new Overwrites(settings);
    this.layout = new WriteDistribution(settings);
  }

  public TableHandle handle() {
    return settings.handle();
  }

  /** Makes an overwrite fail if another commit changes these rows, which its query reads. */
  public void alsoRead(@Nullable Snapshot snapshot, Expression filter) {
    if (!replacesTable()) {
      overwrites.alsoRead(snapshot, filter);
    }
  }

  public WriteDistribution layout() {
    return layout;
  }

  @Override
  public Distribution requiredDistribution() {
    return layout.distribution();
  }

  /** Being lenient lets Spark merge small shuffle partitions and split hot ones. */
  @Override
  public boolean distributionStrictlyRequired() {
    return false;
  }

  @Override
  public long advisoryPartitionSizeInBytes() {
    return layout.advisoryPartitionBytes();
  }

  @Override
  public SortOrder[] requiredOrdering() {
    return layout.ordering();
  }

  @Override
  public BatchWrite toBatch() {
    return new Batch(new SnapshotCommitter(settings, statementKind()));
  }

  /** Spark does not fit a stream's rows to the table, so they must fit by now. */
  @Override
  public StreamingWrite toStreaming() {
    settings.handle().checkOutsideTransaction("stream into");
    StructType columns = SparkTypes.toSpark(settings.handle().schema());
    if (!DataType.equalsIgnoreCaseAndNullability(info.schema(), columns)) {
      throw WriteErrors.streamDoesNotFit(settings.handle().name(), columns, info.schema());
    }
    return new EpochWrites(
        info.queryId(),
        marker ->
            new Batch(new SnapshotCommitter(settings, "STREAMING " + mode.statementKind(), marker)),
        new TaskWriters(layout.target()));
  }

  /** Writes and commits rows on this thread, in place of a job. */
  public void runOnDriver(List<InternalRow> rows) {
    BatchWrite batch = toBatch();
    WriterCommitMessage[] messages = new WriterCommitMessage[1];
    try (RowWriter writer = new RowWriter(layout.target())) {
      rows.forEach(writer::write);
      messages[0] = new WrittenFiles(writer.finish());
      batch.commit(messages);
    } catch (RuntimeException e) {
      batch.abort(messages);
      throw e;
    }
  }

  @Override
  public String toString() {
    return "TarnWrite(" + statementKind() + " " + settings.handle().sqlName() + ")";
  }

  private String statementKind() {
    if (handle().table().isStaged()) {
      return "CREATE TABLE AS SELECT";
    }
    return replacesTable() ? "REPLACE TABLE AS SELECT" : mode.statementKind();
  }

  /** Only a replacement comes with pending changes, no rows, and an overwrite. */
  private boolean replacesTable() {
    return handle().pending() != null
        && handle().snapshot().isEmpty()
        && !(mode instanceof WriteMode.Append);
  }

  private final class Batch implements BatchWrite {
    private final SnapshotCommitter committer;

    Batch(SnapshotCommitter committer) {
      this.committer = committer;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
      return new TaskWriters(layout.target());
    }

    /** Only the attempt whose report Spark keeps is committed, so none needs permission. */
    @Override
    public boolean useCommitCoordinator() {
      return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
      List<ContentFile> files = WrittenFiles.in(messages);
      committer.commit(mode.change(overwrites, files));
    }

    @Override
    public void abort(WriterCommitMessage[] messages) {
      committer.discard(WrittenFiles.in(messages));
    }

    @Override
    public String toString() {
      return TarnWrite.this.toString();
    }
  }
}
