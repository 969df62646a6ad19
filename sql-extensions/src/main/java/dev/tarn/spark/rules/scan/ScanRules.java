package dev.tarn.spark.rules.scan;

import org.apache.spark.sql.SparkSessionExtensions;

/** Installs this package's rules. None of them touches a plan that scans no Tarn table. */
public final class ScanRules {
  private ScanRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectQueryStagePrepRule(session -> new PlanJoinKeys());
    extensions.injectQueryStageOptimizerRule(session -> new ApplyJoinKeys());
    extensions.injectRuntimeOptimizerRule(session -> new PreferHashJoins());
    extensions.injectResolutionRule(session -> new AnalyzeStatements());
    extensions.injectColumnar(session -> new PlanDriverReads());
  }
}
