package dev.tarn.spark.rules.stream;

import org.apache.spark.sql.SparkSessionExtensions;

/** Adds this package's rules to a session. */
public final class StreamRules {
  private StreamRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectHintResolutionRule(StartStream::new);
    // An incremental read is loaded among the hint rules, before anything refers to its columns.
    extensions.injectHintResolutionRule(session -> new AllowOldNulls());
    extensions.injectResolutionRule(session -> new AllowOldNulls());
    extensions.injectPostHocResolutionRule(FitStream::new);
    extensions.injectColumnar(session -> new UpsertExec.Plan());
  }
}
