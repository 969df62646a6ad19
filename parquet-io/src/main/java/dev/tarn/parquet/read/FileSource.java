package dev.tarn.parquet.read;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file, which any number of threads may read at once. */
public interface FileSource extends Closeable {
  long lengthBytes();

  /** Whether each read is a round trip, so that merging reads and starting them early pays. */
  boolean isRemote();

  /** Fills what remains of {@code target}, or throws. */
  void readFully(long position, ByteBuffer target) throws IOException;
}
