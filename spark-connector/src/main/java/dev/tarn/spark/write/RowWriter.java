package dev.tarn.spark.write;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.spark.vector.input.RowBatcher;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Writes one task's rows to files. Rows start with the columns of the target's schema, in order and
 * in the types that Spark sees. Closing it without {@link #finish} deletes all that it wrote.
 */
public final class RowWriter implements AutoCloseable {
  private final TableWriter writer;
  private final RowBatcher batches;

  public RowWriter(WriteTarget target) {
    writer = new TableWriter(target);
    batches = new RowBatcher(target.schema(), writer::write);
  }

  /** Adds a row, or a whole batch in the guise of one, and keeps no hold on it. */
  public void write(InternalRow row) {
    batches.add(row);
  }

  /** Ends all files, which are on disk on return and now the caller's to commit or delete. */
  public List<ContentFile> finish() {
    batches.flush();
    return writer.finish();
  }

  @Override
  public void close() {
    writer.close();
  }
}
