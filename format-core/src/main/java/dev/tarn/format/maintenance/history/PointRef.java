package dev.tarn.format.maintenance.history;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.SnapshotRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates or replaces a branch or tag. A replaced one keeps each retention setting left null here.
 *
 * @param snapshotId null for the table's current snapshot
 */
public record PointRef(
    String name,
    SnapshotRef.Kind kind,
    Mode mode,
    @Nullable Long snapshotId,
    @Nullable Long maxRefAgeMillis,
    @Nullable Integer minSnapshotsToKeep,
    @Nullable Long maxSnapshotAgeMillis)
    implements Operation {

  /** What to do about a name that is taken, or is not. */
  public enum Mode {
    CREATE,
    CREATE_IF_NOT_EXISTS,
    REPLACE,
    CREATE_OR_REPLACE
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    SnapshotRef existing = attempt.base().refs().get(name);
    if (existing == null) {
      return create(attempt);
    }
    return switch (mode) {
      case CREATE -> throw HistoryErrors.refExists(attempt.name(), name);
      case CREATE_IF_NOT_EXISTS -> List.of();
      case REPLACE, CREATE_OR_REPLACE -> replace(attempt, existing);
    };
  }

  private List<Change> create(Attempt attempt) {
    if (mode == Mode.REPLACE) {
      throw HistoryErrors.refNotFound(attempt.name(), attempt.base(), name);
    }
    boolean isBranch = kind == SnapshotRef.Kind.BRANCH;
    if (!isBranch && name.equals(SnapshotRef.MAIN)) {
      throw HistoryErrors.wrongKind(attempt.name(), name, SnapshotRef.Kind.BRANCH);
    }
    if (isBranch && snapshotId == null && attempt.base().currentSnapshot().isEmpty()) {
      // A ref must point somewhere, so a branch of an empty table starts with an empty snapshot.
      Operation emptyStart =
          FileChange.builder(FileChange.Intent.APPEND).branch(name).evenIfEmpty().build();
      return emptyStart.andThen(this::retainEmptyStart).changesFrom(attempt);
    }
    return withRetention(new SnapshotRef(target(attempt), kind, null, null, null));
  }

  private List<Change> retainEmptyStart(Attempt attempt) {
    long start = Refs.require(attempt.name(), attempt.base(), new AsOf.Ref(name)).id();
    return withRetention(SnapshotRef.branch(start));
  }

  private List<Change> replace(Attempt attempt, SnapshotRef existing) {
    if (existing.kind() != kind) {
      throw HistoryErrors.wrongKind(attempt.name(), name, existing.kind());
    }
    return withRetention(existing.movedTo(target(attempt)));
  }

  private long target(Attempt attempt) {
    if (snapshotId != null) {
      return Refs.require(attempt.name(), attempt.base(), new AsOf.Id(snapshotId)).id();
    }
    return attempt
        .base()
        .currentSnapshot()
        .orElseThrow(
            () ->
                HistoryErrors.invalid(
                    "Cannot point '%s' at %s: main has no snapshot yet. Write to the table first."
                        .formatted(name, attempt.name())))
        .id();
  }

  private List<Change> withRetention(SnapshotRef ref) {
    return List.of(
        new Change.SetRef(
            name,
            new SnapshotRef(
                ref.snapshotId(),
                kind,
                minSnapshotsToKeep == null ? ref.minSnapshotsToKeep() : minSnapshotsToKeep,
                maxSnapshotAgeMillis == null ? ref.maxSnapshotAgeMillis() : maxSnapshotAgeMillis,
                maxRefAgeMillis == null ? ref.maxRefAgeMillis() : maxRefAgeMillis)));
  }
}
