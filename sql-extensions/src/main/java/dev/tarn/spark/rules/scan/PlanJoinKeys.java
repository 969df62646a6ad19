package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/**
 * Makes the scans on the large side of a join wait for the keys of its small side. It runs each
 * time adaptive execution plans again, so it sees the real sizes of the stages that have finished.
 */
final class PlanJoinKeys extends Rule<SparkPlan> {

  /** A side with this many times fewer rows runs first, even if only the other is filtered. */
  private static final int FAR_SMALLER = 10;

  /** Only rows whose {@code column} has a value that every source has matter to a join above. */
  private record Demand(Attribute column, List<KeySource> sources) {}

  @Override
  public SparkPlan apply(SparkPlan plan) {
    boolean applies =
        plan.exists(node -> Lineage.tarnScanOf(node) != null)
            && conf().exchangeReuseEnabled()
            && ReadOptions.inSession(ReadOptions.PLAN_TUNING);
    return applies ? push(plan, List.of()) : plan;
  }

  private static SparkPlan push(SparkPlan plan, List<Demand> demands) {
    if (plan instanceof AwaitJoinKeysExec earlier) {
      return earlier;
    } else if (Lineage.tarnScanOf(plan) != null) {
      return await((BatchScanExec) plan, demands);
    } else if (plan instanceof BaseJoinExec join && !join.leftKeys().isEmpty()) {
      return pushIntoJoin(JoinSides.of(join), demands);
    }
    List<Demand> below = new ArrayList<>();
    for (Demand demand : demands) {
      Attribute input = Lineage.inputOf(plan, demand.column);
      if (input != null && plan.expressions().forall(each -> each.deterministic())) {
        below.add(new Demand(input, demand.sources));
      }
    }
    return plan.mapChildren(child -> push(child, below));
  }

  /** The source is finished first, so that the target gets copies that equal the original. */
  private static SparkPlan pushIntoJoin(JoinSides join, List<Demand> demands) {
    boolean leftFirst = leftIsSource(join);
    SparkPlan source = push(join.side(leftFirst), demandsOn(join, leftFirst, demands));
    SparkPlan target = join.side(!leftFirst);
    List<Demand> onTarget = demandsOn(join, !leftFirst, demands);
    if (join.needsMatch(!leftFirst)
        && rowsToScan(target) >= ReadOptions.inSession(ReadOptions.JOIN_KEYS_MIN_ROWS)) {
      source = withFilteredGroupsMeasured(source);
      for (JoinSides.KeyPair pair : join.keyPairs(leftFirst)) {
        onTarget.add(new Demand(pair.second(), KeySource.find(source, pair.first())));
      }
    }
    return join.with(leftFirst, source, push(target, onTarget));
  }

  /**
   * Groups that are already partitioned by the join key need no shuffle, and so nobody learns how
   * few of them a HAVING clause leaves. Shuffling them once more costs far less than not knowing.
   */
  private static SparkPlan withFilteredGroupsMeasured(SparkPlan source) {
    if (source instanceof SortExec) {
      return source.mapChildren(PlanJoinKeys::withFilteredGroupsMeasured);
    }
    SparkPlan rows = source instanceof ProjectExec project ? project.child() : source;
    if (!(rows instanceof FilterExec filter
        && filter.child() instanceof BaseAggregateExec aggregate
        && !RowEstimate.onlyDropsNulls(filter.condition())
        && source.outputPartitioning() instanceof HashPartitioning keys
        && RowEstimate.of(source).rows() <= KeySource.MAX_KEYS)) {
      return source;
    }
    // The aggregate's own shuffle is the pattern, as the constructor differs between versions.
    SparkPlan pattern =
        aggregate.child() instanceof ShuffleQueryStageExec stage
            ? (SparkPlan) stage.shuffle()
            : aggregate.child();
    return pattern instanceof ShuffleExchangeExec shuffle
            && shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
        ? Trees.withArgument(
            pattern.withNewChildren(Trees.seq(List.of(source))), Partitioning.class, keys)
        : source;
  }

  private static long rowsToScan(SparkPlan plan) {
    TarnScan scan = Lineage.tarnScanOf(plan);
    return scan != null
        ? scan.plan().recordCount()
        : Trees.list(plan.children()).stream().mapToLong(PlanJoinKeys::rowsToScan).sum();
  }

  private static boolean leftIsSource(JoinSides join) {
    if (!join.needsMatch(true) || !join.needsMatch(false)) {
      return !join.needsMatch(true);
    } else if (join.join() instanceof BroadcastHashJoinExec broadcast) {
      return broadcast.buildSide() instanceof BuildLeft$;
    }
    RowEstimate left = RowEstimate.of(join.side(true));
    RowEstimate right = RowEstimate.of(join.side(false));
    return left.isSelective() == right.isSelective()
            || Math.min(left.rows(), right.rows()) * FAR_SMALLER
                < Math.max(left.rows(), right.rows())
        ? left.rows() <= right.rows()
        : left.isSelective();
  }

  /** The demands on a join's output that hold for one side, directly or through its keys. */
  private static List<Demand> demandsOn(JoinSides join, boolean left, List<Demand> demands) {
    List<Demand> result = new ArrayList<>();
    for (Demand demand : demands) {
      if (join.isNeverPadded(left) && Lineage.ordinalOf(join.side(left), demand.column) >= 0) {
        result.add(demand);
      }
      for (JoinSides.KeyPair pair : join.keyPairs(left)) {
        if (join.needsMatch(left) && pair.second().exprId().equals(demand.column.exprId())) {
          result.add(new Demand(pair.first(), demand.sources));
        }
      }
    }
    return result;
  }

  private static SparkPlan await(BatchScanExec scan, List<Demand> demands) {
    List<AwaitJoinKeysExec.KeyUse> uses = new ArrayList<>();
    List<SparkPlan> children = new ArrayList<>(List.of(scan));
    Set<List<Object>> seen = new HashSet<>();
    for (Demand demand : demands) {
      int ordinal = Lineage.ordinalOf(scan, demand.column);
      JoinColumn column = ordinal < 0 ? null : JoinColumn.of(scan, ordinal);
      KeySource source = column == null ? null : column.bestOf(demand.sources);
      if (source != null && seen.add(List.of(ordinal, source.ordinal(), source.exchange().id()))) {
        uses.add(new AwaitJoinKeysExec.KeyUse(ordinal, source.ordinal()));
        children.add(source.exchange());
      }
    }
    return uses.isEmpty() ? scan : new AwaitJoinKeysExec(uses, Trees.seq(children));
  }
}
