package dev.tarn.spark.rules.write;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.classic.SparkSession;

/** Adds this package's rules to a session. */
public final class WriteRules {
  private WriteRules() {}

  public static void addTo(SparkSessionExtensions extensions) {
    extensions.injectHintResolutionRule(FitSchema::new);
    extensions.injectHintResolutionRule(KeepWriteOptions::new);
    extensions.injectPlannerStrategy(session -> new OverwriteReads());
    extensions.injectPlannerStrategy(session -> new SkipShuffle((SparkSession) session));
    extensions.injectColumnar(session -> new DirectWrites());
  }
}
