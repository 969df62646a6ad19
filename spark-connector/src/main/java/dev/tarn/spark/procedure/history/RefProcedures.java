package dev.tarn.spark.procedure.history;

import static dev.tarn.spark.procedure.api.ArgumentType.BIGINT;
import static dev.tarn.spark.procedure.api.ArgumentType.BOOLEAN;
import static dev.tarn.spark.procedure.api.ArgumentType.INT;
import static dev.tarn.spark.procedure.api.ArgumentType.STRING;
import static dev.tarn.spark.procedure.api.Parameter.TABLE;

import dev.tarn.format.maintenance.history.PointRef;
import dev.tarn.format.maintenance.history.Refs;
import dev.tarn.format.metadata.SnapshotRef.Kind;
import dev.tarn.format.settings.Setting;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.table.ConstraintCheck;
import java.util.List;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/** Creates, moves and drops branches and tags. */
public final class RefProcedures {
  private static final Parameter<String> NAME = Parameter.required("name", STRING, "Its name.");
  private static final Parameter<String> MODE =
      Parameter.withDefault(
          "mode",
          STRING,
          "create",
          "`create`, `create_if_not_exists`, `replace` or `create_or_replace`.");
  private static final Parameter<Long> SNAPSHOT_ID =
      Parameter.optional("snapshot_id", BIGINT, "Where it points, if not at the current snapshot.");
  private static final Parameter<Long> MAX_REF_AGE =
      Parameter.optional(
          "max_ref_age_ms", BIGINT, "Expiry drops it once its snapshot is this old.");
  private static final Parameter<Integer> MIN_SNAPSHOTS =
      Parameter.optional("min_snapshots_to_keep", INT, "Expiry keeps this many of its snapshots.");
  private static final Parameter<Long> MAX_SNAPSHOT_AGE =
      Parameter.optional(
          "max_snapshot_age_ms", BIGINT, "Expiry keeps its snapshots for this long.");
  private static final Parameter<Boolean> IF_EXISTS =
      Parameter.withDefault("if_exists", BOOLEAN, false, "Whether it may be missing.");
  private static final Parameter<String> BRANCH =
      Parameter.required("branch", STRING, "The branch to move, which must exist.");
  private static final Parameter<String> TO =
      Parameter.required("to", STRING, "The branch or tag to catch up with.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "set_branch",
                  "Creates or replaces a branch. `ALTER TABLE ... CREATE BRANCH` calls it.")
              .takes(TABLE, NAME, MODE, SNAPSHOT_ID, MAX_REF_AGE, MIN_SNAPSHOTS, MAX_SNAPSHOT_AGE)
              .does(
                  call ->
                      point(
                          call,
                          Kind.BRANCH,
                          positive(call, MIN_SNAPSHOTS),
                          positive(call, MAX_SNAPSHOT_AGE))),
          Procedure.named(
                  "set_tag", "Creates or replaces a tag. `ALTER TABLE ... CREATE TAG` calls it.")
              .takes(TABLE, NAME, MODE, SNAPSHOT_ID, MAX_REF_AGE)
              .does(call -> point(call, Kind.TAG, null, null)),
          drop("drop_branch", Kind.BRANCH),
          drop("drop_tag", Kind.TAG),
          Procedure.named(
                  "fast_forward",
                  "Moves a branch ahead to another's head, provided that no commit is lost.")
              .takes(TABLE, BRANCH, TO)
              .returns(
                  "branch_updated STRING, previous_ref BIGINT, updated_ref BIGINT",
                  call -> {
                    String branch = call.get(BRANCH);
                    HeadMove move =
                        HeadMove.by(call, branch, Refs.fastForward(branch, call.get(TO)));
                    return List.of(RowFactory.create(branch, move.from(), move.to()));
                  }));

  private RefProcedures() {}

  private static Procedure drop(String name, Kind kind) {
    return Procedure.named(
            name,
            "Drops a %s; its snapshots stay until they expire. `ALTER TABLE ... DROP %s` calls it."
                .formatted(Setting.spelling(kind), kind))
        .takes(TABLE, NAME, IF_EXISTS)
        .does(call -> call.commit(Refs.drop(call.get(NAME), kind, call.get(IF_EXISTS))));
  }

  private static void point(
      Call call, Kind kind, @Nullable Integer minSnapshots, @Nullable Long maxSnapshotAgeMillis) {
    if (call.get(NAME).isBlank()) {
      throw call.invalid("the name is empty.");
    }
    PointRef pointing =
        new PointRef(
            call.get(NAME),
            kind,
            call.choice(MODE, PointRef.Mode.class),
            call.find(SNAPSHOT_ID).orElse(null),
            positive(call, MAX_REF_AGE),
            minSnapshots,
            maxSnapshotAgeMillis);
    call.commit(ConstraintCheck.guarding(call.table(), pointing));
  }

  private static <N extends Number> @Nullable N positive(Call call, Parameter<N> parameter) {
    return call.findPositive(parameter).orElse(null);
  }
}
