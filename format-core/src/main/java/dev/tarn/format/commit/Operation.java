package dev.tarn.format.commit;

import dev.tarn.format.metadata.Change;
import java.util.ArrayList;
import java.util.List;

/**
 * An intended change, as a function from a table's present version to the changes that make its
 * next one. {@link Committer} calls it again, on the newer version, after each lost race.
 */
@FunctionalInterface
public interface Operation {
  /** Returns the changes to make to {@code attempt.base()}; with none, nothing is committed. */
  List<Change> changesFrom(Attempt attempt);

  /**
   * Whether this only adds rows. Then it may lose any number of races, and another append's thread
   * may publish it.
   */
  default boolean isAppend() {
    return false;
  }

  /** Returns an operation that makes this change and then {@code next}, in one commit. */
  default Operation andThen(Operation next) {
    return attempt -> {
      List<Change> changes = new ArrayList<>(changesFrom(attempt));
      changes.addAll(next.changesFrom(attempt.after(changes)));
      return changes;
    };
  }
}
