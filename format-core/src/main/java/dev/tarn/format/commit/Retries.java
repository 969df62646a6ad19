package dev.tarn.format.commit;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.settings.CommitProperties;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Counts the races that a commit has lost, and spaces out its next tries. */
final class Retries {
  private static final int MAX_DOUBLINGS = 20;

  private final PendingCommit first;
  private final boolean counted;
  private final long startNanos = System.nanoTime();
  private int lost;

  Retries(List<PendingCommit> commits) {
    this.first = commits.get(0);
    this.counted = !commits.stream().allMatch(PendingCommit::isAppend);
  }

  /** Waits before the next try, or gives up. */
  void waitAfter(TarnException lostRace) {
    Map<String, String> properties = first.start().metadata().properties();
    lost++;
    long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    if ((counted && lost > CommitProperties.RETRIES.from(properties))
        || elapsedMillis > CommitProperties.TOTAL_TIMEOUT_MILLIS.from(properties)) {
      throw CommitErrors.gaveUp(first.start().name(), lost, lostRace);
    }
    double shortest = CommitProperties.MIN_WAIT_MILLIS.from(properties);
    double longest =
        Math.min(
            CommitProperties.MAX_WAIT_MILLIS.from(properties),
            Math.scalb(shortest, Math.min(lost, MAX_DOUBLINGS)));
    try {
      // A random wait keeps the writers that collided from colliding again.
      Thread.sleep(
          (long) (shortest + ThreadLocalRandom.current().nextDouble() * (longest - shortest)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw CommitErrors.gaveUp(first.start().name(), lost, e);
    }
  }
}
