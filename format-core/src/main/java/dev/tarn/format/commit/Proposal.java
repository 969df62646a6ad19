package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.metadata.Change;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The next version of one table, as one attempt proposes it, and the commits that are in it. */
record Proposal(Table base, List<Change> changes, List<PendingCommit> members) {
  private static final Logger LOG = LoggerFactory.getLogger(Proposal.class);

  /** Stacks the riders on the commit, so that a burst of appends pays for one publication. */
  static Proposal of(Table base, PendingCommit commit, List<PendingCommit> riders) {
    List<Change> last = commit.changesFrom(base);
    List<Change> changes = new ArrayList<>(last);
    List<PendingCommit> members = new ArrayList<>(List.of(commit));
    Table next = base;
    for (PendingCommit rider : riders) {
      next = next.withMetadata(next.metadata().apply(last));
      try {
        last = rider.changesOnTopOf(next);
      } catch (RuntimeException e) {
        LOG.debug("An append could not ride along, and waits for its own turn", e);
        break;
      }
      changes.addAll(last);
      members.add(rider);
    }
    return new Proposal(base, changes, members);
  }

  boolean changesNothing() {
    return changes.isEmpty() && !base.isStaged();
  }

  TableCommit toCommit() {
    return TableCommit.of(base, changes);
  }
}
