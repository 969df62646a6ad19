package dev.tarn.format.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file, read at any position and from any number of threads. */
public interface ReadableFile extends Closeable {

  /** Fills what remains of {@code target}, or throws {@code EOFException}. */
  void readFully(long position, ByteBuffer target) throws IOException;

  /** Whether each read is a round trip, so that merging and overlapping reads pays. */
  boolean isRemote();
}
