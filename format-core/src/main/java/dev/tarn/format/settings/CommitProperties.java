package dev.tarn.format.settings;

/** Table properties that steer commits. */
public final class CommitProperties {
  public static final Setting<Integer> RETRIES =
      Setting.integer(
          "commit.retry.num-retries",
          100,
          0,
          Integer.MAX_VALUE,
          "How often a commit tries again after another process published first. Appends ignore"
              + " this limit.");

  public static final Setting<Long> MIN_WAIT_MILLIS =
      Setting.number("commit.retry.min-wait-ms", 2L, 0, "The shortest wait after a lost race.");

  public static final Setting<Long> MAX_WAIT_MILLIS =
      Setting.number("commit.retry.max-wait-ms", 200L, 0, "The longest wait after a lost race.");

  public static final Setting<Long> TOTAL_TIMEOUT_MILLIS =
      Setting.number(
          "commit.retry.total-timeout-ms",
          30 * 60 * 1000L,
          0,
          "How long a commit keeps trying, in all.");

  public static final Setting<Boolean> MERGE_MANIFESTS =
      Setting.flag("commit.manifest-merge.enabled", true, "Whether commits merge small manifests.");

  public static final Setting<Integer> MIN_MANIFESTS_TO_MERGE =
      Setting.integer(
          "commit.manifest.min-count-to-merge",
          8,
          0,
          Integer.MAX_VALUE,
          "How many small manifests of about one size gather before a commit merges them.");

  public static final Setting<Long> MANIFEST_TARGET_SIZE_BYTES =
      Setting.number(
          "commit.manifest.target-size-bytes", 8L << 20, 1, "The size that manifests aim for.");

  private CommitProperties() {}
}
