package dev.tarn.format.settings;

import java.time.Duration;

/** Table properties about expiry and compaction. */
public final class MaintenanceProperties {
  public static final Setting<Long> MAX_SNAPSHOT_AGE_MILLIS =
      Setting.number(
          "history.expire.max-snapshot-age-ms",
          Duration.ofDays(5).toMillis(),
          0,
          "How old a snapshot must be for `expire_snapshots` to remove it.");
  public static final Setting<Integer> MIN_SNAPSHOTS_TO_KEEP =
      Setting.integer(
          "history.expire.min-snapshots-to-keep",
          1,
          1,
          Integer.MAX_VALUE,
          "How many snapshots of each branch expiry keeps, whatever their age.");
  public static final Setting<Long> MAX_REF_AGE_MILLIS =
      Setting.number(
          "history.expire.max-ref-age-ms",
          Long.MAX_VALUE,
          1,
          "Expiry drops a tag, or a branch other than main, whose snapshot is older than this.");
  public static final Setting<Boolean> AUTO_OPTIMIZE =
      Setting.flag(
          "tarn.auto-optimize",
          false,
          "Whether a write compacts the partitions that it leaves with many small files or deleted"
              + " rows. Tables that Tarn creates have it set to true.");

  private MaintenanceProperties() {}
}
