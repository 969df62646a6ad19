package dev.tarn.format.storage;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.parquet.io.PositionOutputStream;

/** Knows its position, even once closed, and names the file when a write fails. */
final class CountingOutput extends PositionOutputStream {
  private final String path;
  private final OutputStream out;
  private long position;

  CountingOutput(String path, OutputStream out) {
    this.path = path;
    this.out = out;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) {
    try {
      out.write(value);
      position++;
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    try {
      out.write(bytes, offset, count);
      position += count;
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw StorageErrors.failed("write", path, e);
    }
  }
}
