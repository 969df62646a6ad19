package dev.tarn.format.commit;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/**
 * The one commit loop: load the table, ask the operation for its changes, publish them, and start
 * over if another process published first.
 *
 * <p>After a failure with {@code COMMIT_OUTCOME_UNKNOWN} the commit may have landed, and no file
 * has been deleted. After any other it has not, and the caller may delete the files it wrote.
 */
public final class Committer {
  private final Catalog catalog;

  /** An operation, and the table as it was when the operation's author looked at it. */
  public record Entry(Table table, Operation operation) {}

  public Committer(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Applies the operation to the table's newest version. A staged table is created by it. */
  public Committed commit(Table table, Operation operation) {
    return commitTogether(List.of(new Entry(table, operation))).get(0);
  }

  /** Commits one operation to each of several tables, all or none. */
  public List<Committed> commitTogether(List<Entry> entries) {
    List<PendingCommit> commits =
        entries.stream()
            .map(
                entry ->
                    new PendingCommit(catalog, entry.table(), entry.operation(), entries.size()))
            .toList();
    Deque<CommitQueue> turns = new ArrayDeque<>();
    try {
      awaitTurns(commits, turns);
      Retries retries = new Retries(commits);
      while (!commits.get(0).isSettled()) {
        attempt(commits, retries);
      }
    } finally {
      turns.forEach(CommitQueue::endTurn);
      commits.forEach(PendingCommit::cleanUp);
    }
    List<Committed> results = commits.stream().map(PendingCommit::result).toList();
    if (!catalog.isProvisional()) {
      CommitObserver.ALL.forEach(
          observer -> results.forEach(result -> observer.committed(catalog, result.table())));
    }
    return results;
  }

  private static void awaitTurns(List<PendingCommit> commits, Deque<CommitQueue> turns) {
    Comparator<PendingCommit> order =
        Comparator.comparing(commit -> CommitQueue.keyOf(commit.start()));
    for (PendingCommit commit : commits.stream().sorted(order).toList()) {
      CommitQueue queue = CommitQueue.of(commit.start());
      queue.awaitTurn(commit);
      turns.push(queue);
    }
  }

  private void attempt(List<PendingCommit> commits, Retries retries) {
    List<Proposal> proposals = commits.stream().map(this::propose).toList();
    List<TableCommit> requests = proposals.stream().map(Proposal::toCommit).toList();
    CommitObserver.ALL.forEach(observer -> requests.forEach(observer::check));
    List<Table> published;
    try {
      published =
          proposals.stream().allMatch(Proposal::changesNothing)
              ? proposals.stream().map(Proposal::base).toList()
              : catalog.commit(requests);
    } catch (TarnException e) {
      if (e.code() == ErrorCode.COMMIT_RACE_LOST) {
        retries.waitAfter(e);
      } else if (e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        markUnknown(proposals, e);
      } else {
        throw e;
      }
      return;
    } catch (RuntimeException | Error e) {
      // The catalog promises nothing about a failure that it did not foresee.
      markUnknown(proposals, CommitErrors.outcomeUnknown(commits.get(0).start().name(), e));
      return;
    }
    for (int i = 0; i < proposals.size(); i++) {
      for (PendingCommit member : proposals.get(i).members()) {
        member.landedIn(published.get(i));
      }
    }
  }

  private Proposal propose(PendingCommit commit) {
    Table start = commit.start();
    if (start.isStaged()) {
      return Proposal.of(start, commit, List.of());
    }
    Table base = catalog.load(start.name());
    String uuid = start.metadata().uuid();
    if (uuid != null && !uuid.equalsIgnoreCase(base.metadata().uuid())) {
      throw CommitErrors.anotherTable(start.name());
    }
    return Proposal.of(base, commit, CommitQueue.of(start).ridersOf(commit));
  }

  private static void markUnknown(List<Proposal> proposals, TarnException cause) {
    for (Proposal proposal : proposals) {
      proposal.members().forEach(member -> member.mayHaveLanded(cause));
    }
  }
}
