package dev.tarn.spark.rules.views;

import org.apache.spark.sql.SparkSessionExtensions;

/** Adds this package's rules to a session. */
public final class ViewRules {
  private ViewRules() {}

  public static void inject(SparkSessionExtensions extensions) {
    extensions.injectHintResolutionRule(ViewStatements::new);
    extensions.injectResolutionRule(ViewAliases::new);
  }
}
