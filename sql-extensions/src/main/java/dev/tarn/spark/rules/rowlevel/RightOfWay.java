package dev.tarn.spark.rules.rowlevel;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tarn.spark.source.TableHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Keeps a statement that is being rerun from losing again and again to newer statements of this
 * JVM: they let it finish first. It is a courtesy that they extend for a few seconds only, and
 * correctness never depends on it.
 */
final class RightOfWay implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 5;
  private static final LoadingCache<String, ReentrantLock> BY_TABLE =
      Caffeine.newBuilder().weakValues().build(location -> new ReentrantLock(true));

  private final ReentrantLock lock;
  private boolean held;

  RightOfWay(TableHandle table) {
    lock = BY_TABLE.get(table.metadata().location());
  }

  /** Waits for any reruns in progress, and returns whether there were some. */
  boolean yieldToReruns() {
    if (!lock.isLocked()) {
      return false;
    }
    take();
    close();
    return true;
  }

  void take() {
    try {
      held = held || lock.tryLock(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    if (held) {
      held = false;
      lock.unlock();
    }
  }
}
