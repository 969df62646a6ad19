package dev.tarn.format.commit;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.tarn.format.catalog.Table;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;

/** Where this JVM's commits to one table take turns, so that they never race each other. */
final class CommitQueue {
  private static final LoadingCache<String, CommitQueue> QUEUES =
      Caffeine.newBuilder().weakValues().build(unused -> new CommitQueue());

  private final ReentrantLock turn = new ReentrantLock(true);
  private final Queue<PendingCommit> waiting = new ConcurrentLinkedQueue<>();

  private CommitQueue() {}

  static CommitQueue of(Table table) {
    return QUEUES.get(keyOf(table));
  }

  /** Whoever needs several turns takes them in the order of these keys. */
  static String keyOf(Table table) {
    String uuid = table.metadata().uuid();
    return uuid == null ? table.metadata().location() : uuid;
  }

  /** Waits for the turn, by when an earlier holder may have published the commit already. */
  @SuppressWarnings("LockNotBeforeTry")
  void awaitTurn(PendingCommit commit) {
    waiting.add(commit);
    turn.lock();
    waiting.remove(commit);
  }

  void endTurn() {
    turn.unlock();
  }

  /** The waiting commits that the holder of the turn may publish along with its own. */
  List<PendingCommit> ridersOf(PendingCommit holder) {
    return waiting.stream().filter(commit -> commit.canRideWith(holder)).toList();
  }
}
