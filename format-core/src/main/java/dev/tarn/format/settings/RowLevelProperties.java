package dev.tarn.format.settings;

/** Table properties that steer DELETE, UPDATE and MERGE. */
public final class RowLevelProperties {
  /** What becomes of a data file that loses some of its rows. */
  public enum Mode {
    /** It is written again without them. */
    COPY_ON_WRITE,
    /** It stays, and a delete file or deletion vector lists them. */
    MERGE_ON_READ
  }

  public static final Setting<Mode> DELETE_MODE = mode("delete", "DELETE");
  public static final Setting<Mode> UPDATE_MODE = mode("update", "UPDATE");
  public static final Setting<Mode> MERGE_MODE = mode("merge", "MERGE");

  public static final Setting<IsolationLevel> DELETE_ISOLATION = isolation("delete", "DELETE");
  public static final Setting<IsolationLevel> UPDATE_ISOLATION = isolation("update", "UPDATE");
  public static final Setting<IsolationLevel> MERGE_ISOLATION = isolation("merge", "MERGE");

  public static final Setting<Integer> MAX_RERUNS =
      Setting.integer(
          "tarn.conflict.max-reruns",
          10,
          0,
          1000,
          "How often a DELETE, UPDATE or MERGE that conflicts with another commit is run afresh.");

  private RowLevelProperties() {}

  private static Setting<Mode> mode(String key, String statement) {
    return Setting.choice(
        "write." + key + ".mode",
        Mode.class,
        Mode.COPY_ON_WRITE,
        "Whether %s rewrites the files that it changes, or lists their deleted rows. New tables set"
                .formatted(statement)
            + " merge-on-read.");
  }

  private static Setting<IsolationLevel> isolation(String key, String statement) {
    return Setting.choice(
        "write." + key + ".isolation-level",
        IsolationLevel.class,
        IsolationLevel.SERIALIZABLE,
        "Whether %s conflicts with commits that change any row it read, or only a row it changes."
            .formatted(statement));
  }
}
