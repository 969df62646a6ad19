package dev.tarn.format.read;

import dev.tarn.format.storage.ReadableFile;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.FileSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** A file in a table's storage, opened for the Parquet reader. */
public record StoredFile(ReadableFile file, long lengthBytes) implements FileSource {
  public StoredFile(Storage storage, String path, long lengthBytes) {
    this(storage.open(path, lengthBytes), lengthBytes);
  }

  static StoredFile inMemory(byte[] content) {
    ReadableFile file =
        new ReadableFile() {
          @Override
          public void readFully(long position, ByteBuffer target) {
            target.put(content, (int) position, target.remaining());
          }

          @Override
          public boolean isRemote() {
            return false;
          }

          @Override
          public void close() {}
        };
    return new StoredFile(file, content.length);
  }

  @Override
  public boolean isRemote() {
    return file.isRemote();
  }

  @Override
  public void readFully(long position, ByteBuffer target) throws IOException {
    file.readFully(position, target);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
