package dev.tarn.spark.write;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.write.WriteTarget;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.connector.write.streaming.StreamingDataWriterFactory;

/** Gives each task attempt a writer of its own, whose files no other attempt can name. */
record TaskWriters(WriteTarget target) implements DataWriterFactory, StreamingDataWriterFactory {

  @Override
  public DataWriter<InternalRow> createWriter(int partitionId, long taskId) {
    return new TaskWriter(new RowWriter(target));
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partitionId, long taskId, long epochId) {
    return createWriter(partitionId, taskId);
  }

  private record TaskWriter(RowWriter rows) implements DataWriter<InternalRow> {
    @Override
    public void write(InternalRow row) {
      rows.write(row);
    }

    @Override
    public WriterCommitMessage commit() {
      List<ContentFile> files = rows.finish();
      TaskContext task = TaskContext.get();
      if (task != null) {
        OutputMetrics metrics = task.taskMetrics().outputMetrics();
        metrics.setBytesWritten(files.stream().mapToLong(ContentFile::sizeBytes).sum());
        metrics.setRecordsWritten(files.stream().mapToLong(ContentFile::recordCount).sum());
      }
      return new WrittenFiles(files);
    }

    @Override
    public void abort() {
      rows.close();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
