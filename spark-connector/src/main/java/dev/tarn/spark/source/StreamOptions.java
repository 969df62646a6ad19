package dev.tarn.spark.source;

import dev.tarn.format.settings.Setting;

/** The options of a streaming read, and of a read of the change feed. */
public final class StreamOptions {
  public static final Setting<Long> FROM_TIMESTAMP =
      Setting.number(
          "stream-from-timestamp",
          null,
          Long.MIN_VALUE,
          "A new stream begins with the commits from this time on, in milliseconds since 1970,"
              + " and not with the table's current rows.");

  public static final Setting<Long> MAX_FILES =
      Setting.number(
          "streaming-max-files-per-micro-batch", null, 1, "The most files in one micro-batch.");

  public static final Setting<Long> MAX_ROWS =
      Setting.number(
          "streaming-max-rows-per-micro-batch",
          null,
          1,
          "The most rows in one micro-batch. A file is never split, so a larger one is read"
              + " alone.");

  public static final Setting<Boolean> SKIP_DELETES =
      Setting.flag(
          "streaming-skip-delete-snapshots",
          false,
          "A stream passes over commits that only delete rows, where it would otherwise stop.");

  public static final Setting<Boolean> SKIP_OVERWRITES =
      Setting.flag(
          "streaming-skip-overwrite-snapshots",
          false,
          "A stream passes over commits that replace rows, with any rows that they add, where it"
              + " would otherwise stop.");

  public static final Setting<Long> START_TIMESTAMP =
      Setting.number(
          "start-timestamp",
          null,
          Long.MIN_VALUE,
          "The change feed has the commits after this time, in milliseconds since 1970.");

  public static final Setting<Long> END_TIMESTAMP =
      Setting.number(
          "end-timestamp",
          null,
          Long.MIN_VALUE,
          "The change feed has the commits up to this time, in milliseconds since 1970.");

  private StreamOptions() {}
}
