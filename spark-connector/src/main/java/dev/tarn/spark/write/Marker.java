package dev.tarn.spark.write;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.commit.SnapshotSummary;
import dev.tarn.format.commit.WriteMarkers;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.settings.Setting;
import dev.tarn.spark.source.WriteOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names one write of an application, which a branch then accepts only once.
 *
 * @param isEpoch whether versions are a stream's batches, of which none may be missing
 */
record Marker(String application, long version, boolean isEpoch) {
  private static final ThreadLocal<@Nullable Marker> OF_OUTER_WRITE = new ThreadLocal<>();

  /** The marker that a statement's options or session give it, if any. */
  static Optional<Marker> of(WriteSettings settings) {
    return Optional.ofNullable(OF_OUTER_WRITE.get())
        .or(
            () ->
                from(
                    settings,
                    settings.options(),
                    WriteOptions.TXN_APP_ID,
                    WriteOptions.TXN_VERSION))
        .or(
            () ->
                from(
                    settings,
                    settings.session(),
                    WriteOptions.SESSION_TXN_APP_ID,
                    WriteOptions.SESSION_TXN_VERSION));
  }

  /** Runs a statement that commits on this thread for the write that this marks. */
  void during(Runnable statement) {
    OF_OUTER_WRITE.set(this);
    try {
      statement.run();
    } finally {
      OF_OUTER_WRITE.remove();
    }
  }

  /**
   * Makes an operation change nothing if this write or a later one is on the branch, or staged
   * under {@code wapId}.
   */
  Operation once(Operation operation, String branch, @Nullable String wapId) {
    return new Operation() {
      @Override
      public List<Change> changesFrom(Attempt attempt) {
        return isIn(attempt, branch, wapId) ? List.of() : operation.changesFrom(attempt);
      }

      @Override
      public boolean isAppend() {
        return operation.isAppend();
      }
    };
  }

  private boolean isIn(Attempt attempt, String branch, @Nullable String wapId) {
    TableMetadata table = attempt.base();
    Snapshot head = table.head(branch).or(table::currentSnapshot).orElse(null);
    Long last =
        Stream.concat(Stream.of(WriteMarkers.at(table, head)), stagedUnder(wapId, table))
            .flatMap(markers -> Stream.ofNullable(markers.get(application)))
            .max(Long::compare)
            .orElse(null);
    if (isEpoch && version > 0 && (last == null ? appearsElsewhere(table) : last < version - 1)) {
      throw WriteErrors.outputWasUndone(attempt.name(), version, last);
    }
    return last != null && last >= version;
  }

  private static Stream<Map<String, Long>> stagedUnder(
      @Nullable String wapId, TableMetadata table) {
    return wapId == null
        ? Stream.empty()
        : table.snapshots().stream()
            .filter(snapshot -> wapId.equals(snapshot.summary().get(SnapshotSummary.WAP_ID)))
            .map(staged -> WriteMarkers.setBy(table, staged));
  }

  /** A stream may well be pointed at a new table; one that has seen it must have been rewound. */
  private boolean appearsElsewhere(TableMetadata table) {
    return table.snapshots().stream()
        .anyMatch(past -> past.summary().getOrDefault(WriteMarkers.KEY, "").contains(application));
  }

  private static Optional<Marker> from(
      WriteSettings settings,
      Map<String, String> values,
      Setting<String> id,
      Setting<Long> version) {
    Optional<String> application = id.findIn(values);
    if (application.isPresent() != version.findIn(values).isPresent()) {
      throw WriteErrors.halfAMarker(settings.handle().name(), id.name(), version.name());
    }
    return application.map(name -> new Marker(name, version.from(values), false));
  }
}
