package dev.tarn.spark.procedure.history;

import dev.tarn.format.commit.Operation;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.table.ConstraintCheck;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A branch's snapshot just before and just after a commit, whoever else commits meanwhile. */
record HeadMove(@Nullable Long from, @Nullable Long to) {
  static HeadMove by(Call call, String branch, Operation operation) {
    AtomicReference<HeadMove> lastAttempt = new AtomicReference<>();
    Operation guarded = ConstraintCheck.guarding(call.table(), operation);
    call.commit(
        attempt -> {
          List<Change> changes = guarded.changesFrom(attempt);
          TableMetadata base = attempt.base();
          lastAttempt.set(new HeadMove(head(base, branch), head(base.apply(changes), branch)));
          return changes;
        });
    return Objects.requireNonNull(lastAttempt.get());
  }

  private static @Nullable Long head(TableMetadata table, String branch) {
    return table.head(branch).map(Snapshot::id).orElse(null);
  }
}
