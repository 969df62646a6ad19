package dev.tarn.format.read.foreign;

import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.storage.Storage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An Avro or ORC file, read a row at a time through its format's library. */
public interface RowFile extends AutoCloseable {

  static RowFile open(Storage storage, String path, long lengthBytes, FileFormat format) {
    try {
      return switch (format) {
        case AVRO -> AvroFile.open(storage.inputFile(path, lengthBytes));
        case ORC -> OrcRowFile.open(storage.inputFile(path, lengthBytes));
        case PARQUET, PUFFIN -> throw new UnsupportedOperationException("its format is " + format);
      };
    } catch (IOException e) {
      throw new IllegalArgumentException("it is not valid %s (%s)".formatted(format, e), e);
    }
  }

  /** The struct of the file's columns. */
  FileColumn schema();

  /** Counts the rows, which may use them up. */
  long countRows();

  /** Chooses what to read; call it once, before {@link #next}. */
  void select(Binding root);

  /** Moves to the next row, if there is one. */
  boolean next();

  /** The current row's value of one of the root's children that the file has. */
  @Nullable Object value(Binding column);

  @Override
  void close();
}
