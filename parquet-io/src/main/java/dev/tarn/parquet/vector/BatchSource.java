package dev.tarn.parquet.vector;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A stream of batches. Each is valid until the next call on its source. */
public interface BatchSource extends AutoCloseable {
  /** The next batch, never empty, or null after the last. */
  @Nullable Batch next();

  @Override
  void close();

  /** The batches of several sources in turn, each opened only when its turn comes. */
  static <T> BatchSource concat(List<T> parts, Function<T, BatchSource> open) {
    Iterator<T> rest = parts.iterator();
    return new BatchSource() {
      private @Nullable BatchSource current;

      @Override
      public @Nullable Batch next() {
        Batch batch = current == null ? null : current.next();
        while (batch == null && rest.hasNext()) {
          close();
          current = open.apply(rest.next());
          batch = current.next();
        }
        return batch;
      }

      @Override
      public void close() {
        if (current != null) {
          current.close();
          current = null;
        }
      }
    };
  }

  /** This source with each batch converted. */
  default BatchSource map(UnaryOperator<Batch> convert) {
    BatchSource source = this;
    return new BatchSource() {
      @Override
      public @Nullable Batch next() {
        Batch batch = source.next();
        return batch == null ? null : convert.apply(batch);
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }
}
