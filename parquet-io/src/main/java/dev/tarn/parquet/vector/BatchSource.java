package dev.tarn.parquet.vector;

import org.jspecify.annotations.Nullable;

/** A stream of batches. Each is valid until the next call on its source. */
public interface BatchSource extends AutoCloseable {
  /** The next batch, never empty, or null after the last. */
  @Nullable Batch next();

  @Override
  void close();
}
