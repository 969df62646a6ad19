package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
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

  /**
   * The exchanges that {@code key} comes through, or that an inner join holds it equal to, from the
   * nearest down.
   */
  static List<KeySource> find(SparkPlan plan, Attribute key) {
    List<KeySource> found = new ArrayList<>();
    collect(plan, key, null, found);
    return found;
  }

  private static void collect(
      SparkPlan plan, Attribute key, @Nullable LogicalPlan above, List<KeySource> found) {
    int ordinal = Lineage.ordinalOf(plan, key);
    if (ordinal >= 0 && holdsRows(plan) && !splitsOperator(plan, above)) {
      RowEstimate size = RowEstimate.of(plan);
      if (size.rows() <= MAX_KEYS && operators(plan) <= MAX_OPERATORS && plan.deterministic()) {
        found.add(new KeySource(plan, ordinal, size));
      }
    }
    LogicalPlan link = plan.logicalLink().isDefined() ? plan.logicalLink().get() : above;
    if (plan instanceof BaseJoinExec join) {
      boolean left = Lineage.ordinalOf(join.left(), key) >= 0;
      collect(left ? join.left() : join.right(), key, link, found);
      for (JoinSides.KeyPair pair : JoinSides.of(join).keyPairs(left)) {
        if (JoinSides.of(join).isInner() && pair.first().exprId().equals(key.exprId())) {
          collect(left ? join.right() : join.left(), pair.second(), link, found);
        }
      }
      return;
    }
    Attribute input = Lineage.inputOf(plan, key);
    if (input != null) {
      collect(plan.children().head(), input, link, found);
    }
  }

  /**
   * Whether the exchange lies inside what one logical operator became, as between an aggregate's
   * halves. Spark would take a copy of it for that whole operator when it plans again.
   */
  @SuppressWarnings("ReferenceEquality")
  private static boolean splitsOperator(SparkPlan exchange, @Nullable LogicalPlan above) {
    return exchange.exists(node -> node.logicalLink().exists(link -> link == above));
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
}
