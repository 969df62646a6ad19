package dev.tarn.format.storage;

import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** Shows a new file to Parquet writers. */
record ParquetOutput(Storage storage, String path) implements OutputFile {

  @Override
  public PositionOutputStream create(long blockSizeHint) {
    return storage.create(path);
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSizeHint) {
    return storage.create(path);
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  @Override
  public String getPath() {
    return path;
  }

  @Override
  public String toString() {
    return path;
  }
}
