package dev.tarn.format.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Shows a stored file to Parquet readers. */
record ParquetInput(Storage storage, String path, long lengthBytes) implements InputFile {

  @Override
  public long getLength() {
    return lengthBytes;
  }

  @Override
  public SeekableInputStream newStream() {
    return new Stream(storage.open(path, lengthBytes), lengthBytes);
  }

  @Override
  public String toString() {
    return path;
  }

  /** Unbuffered: every call is one positional read. */
  private static final class Stream extends SeekableInputStream {
    private final ReadableFile file;
    private final long lengthBytes;
    private long position;

    Stream(ReadableFile file, long lengthBytes) {
      this.file = file;
      this.lengthBytes = lengthBytes;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long newPosition) {
      position = newPosition;
    }

    @Override
    public void readFully(ByteBuffer target) throws IOException {
      int count = target.remaining();
      file.readFully(position, target);
      position += count;
    }

    @Override
    public void readFully(byte[] target) throws IOException {
      readFully(ByteBuffer.wrap(target));
    }

    @Override
    public void readFully(byte[] target, int offset, int count) throws IOException {
      readFully(ByteBuffer.wrap(target, offset, count));
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
      if (position >= lengthBytes) {
        return target.hasRemaining() ? -1 : 0;
      }
      int count = (int) Math.min(target.remaining(), lengthBytes - position);
      readFully(target.slice(target.position(), count));
      target.position(target.position() + count);
      return count;
    }

    @Override
    public int read(byte[] target, int offset, int count) throws IOException {
      return read(ByteBuffer.wrap(target, offset, count));
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
