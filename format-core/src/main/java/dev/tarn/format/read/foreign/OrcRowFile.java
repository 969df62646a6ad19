package dev.tarn.format.read.foreign;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** The rows of an ORC file. */
final class OrcRowFile implements RowFile {
  private static final Configuration NO_SETTINGS = new Configuration(false);

  private final Reader reader;
  private final VectorizedRowBatch batch;
  private @Nullable RecordReader rows;
  private int row;

  private OrcRowFile(Reader reader) {
    this.reader = reader;
    this.batch = reader.getSchema().createRowBatch();
  }

  static RowFile open(InputFile file) throws IOException {
    OrcFile.ReaderOptions options =
        OrcFile.readerOptions(NO_SETTINGS)
            .filesystem(new OneFile(file))
            .maxLength(file.getLength())
            .useUTCTimestamp(true);
    RowFile opened = new OrcRowFile(OrcFile.createReader(new Path(file.toString()), options));
    // Iceberg's writers store proleptic Gregorian days without saying so in the footer.
    options.convertToProlepticGregorian(
        opened.schema().children().stream().allMatch(column -> column.fieldId() == null));
    return opened;
  }

  @Override
  public FileColumn schema() {
    return OrcColumns.of(reader.getSchema());
  }

  @Override
  public long countRows() {
    return reader.getNumberOfRows();
  }

  @Override
  public void select(Binding root) {
    TypeDescription schema = reader.getSchema();
    boolean[] included = new boolean[schema.getMaximumId() + 1];
    included[0] = true;
    for (Binding column : root.children()) {
      if (column.column() != null) {
        TypeDescription type = schema.getChildren().get(column.index());
        Arrays.fill(included, type.getId(), type.getMaximumId() + 1, true);
      }
    }
    try {
      rows = reader.rows(reader.options().include(included));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean next() {
    if (++row < batch.size) {
      return true;
    }
    row = 0;
    try {
      return requireNonNull(rows).nextBatch(batch);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable Object value(Binding column) {
    return OrcValues.get(column, batch.cols[column.index()], row);
  }

  @Override
  public void close() {
    try (reader) {
      if (rows != null) {
        rows.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** ORC reads only from a Hadoop file system. */
  private static final class OneFile extends FilterFileSystem {
    private final InputFile file;

    OneFile(InputFile file) {
      this.file = file;
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
      return new FSDataInputStream(new Stream(file.newStream()));
    }
  }

  private static final class Stream extends FSInputStream {
    private final SeekableInputStream in;

    Stream(SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] target, int offset, int count) throws IOException {
      return in.read(target, offset, count);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
