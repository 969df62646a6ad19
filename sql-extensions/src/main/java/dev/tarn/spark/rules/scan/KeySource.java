package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.jspecify.annotations.Nullable;

/** An exchange with a column that has every value of a join key, and perhaps more. */
record KeySource(SparkPlan exchange, int ordinal, RowEstimate size) {
  /** More keys than this take longer to gather on the driver than they are likely to save. */
  static final long MAX_KEYS = 2_000_000;

  /**
   * Sources are copied into the plan, and their copies in turn, so their size has to be bounded.
   */
  private static final int MAX_OPERATORS = 100;

  /** The nearest exchange that {@code key} comes through, if it will do. */
  static @Nullable KeySource find(SparkPlan plan, Attribute key) {
    if (holdsRows(plan)) {
      RowEstimate size = RowEstimate.of(plan);
      int ordinal = Lineage.ordinalOf(plan, key);
      boolean usable = ordinal >= 0 && size.rows() <= MAX_KEYS && operators(plan) <= MAX_OPERATORS;
      return usable && plan.deterministic() ? new KeySource(plan, ordinal, size) : null;
    } else if (plan instanceof BaseJoinExec join) {
      return find(Lineage.ordinalOf(join.left(), key) >= 0 ? join.left() : join.right(), key);
    }
    Attribute input = Lineage.inputOf(plan, key);
    return input == null || plan instanceof BroadcastExchangeExec
        ? null
        : find(plan.children().head(), input);
  }

  private static boolean holdsRows(SparkPlan plan) {
    SparkPlan exchange =
        plan instanceof BroadcastQueryStageExec stage ? (SparkPlan) stage.broadcast() : plan;
    if (exchange instanceof BroadcastExchangeExec broadcast) {
      BroadcastMode mode = broadcast.mode();
      return mode instanceof HashedRelationBroadcastMode hashed && !hashed.isNullAware();
    }
    return plan instanceof ShuffleExchangeExec
        || (plan instanceof ShuffleQueryStageExec && !plan.supportsColumnar());
  }

  private static int operators(SparkPlan plan) {
    return 1 + Trees.list(plan.children()).stream().mapToInt(KeySource::operators).sum();
  }

  Attribute key() {
    return exchange.output().apply(ordinal);
  }
}
