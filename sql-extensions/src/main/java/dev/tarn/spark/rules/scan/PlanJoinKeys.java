package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.LeftSemi$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/**
 * Makes the scans on the large side of a join wait for the keys of its small side. It runs each
 * time adaptive execution plans again, so it sees the real sizes of the stages that have finished.
 */
final class PlanJoinKeys extends Rule<SparkPlan> {
  /** A smaller join is over before waiting for one side could pay. */
  private static final long MIN_TARGET_ROWS = 50_000;

  /** Only rows whose {@code column} has one of the source's values matter to a join above. */
  private record Demand(Attribute column, KeySource source) {}

  /** The columns on a join's two sides that have to be equal. */
  private record KeyPair(Attribute first, Attribute second) {}

  @Override
  public SparkPlan apply(SparkPlan plan) {
    boolean applies =
        plan.exists(node -> Lineage.tarnScanOf(node) != null)
            && conf().exchangeReuseEnabled()
            && ReadOptions.inSession(ReadOptions.JOIN_TUNING);
    return applies ? push(plan, List.of()) : plan;
  }

  private static SparkPlan push(SparkPlan plan, List<Demand> demands) {
    if (plan instanceof AwaitJoinKeysExec earlier) {
      return earlier;
    } else if (Lineage.tarnScanOf(plan) != null) {
      return await((BatchScanExec) plan, demands);
    } else if (plan instanceof BaseJoinExec join && !join.leftKeys().isEmpty()) {
      return pushIntoJoin(join, isNullAware(join) ? List.of() : demands);
    }
    List<Demand> below = new ArrayList<>();
    for (Demand demand : demands) {
      Attribute input = Lineage.inputOf(plan, demand.column);
      if (input != null && plan.expressions().forall(each -> each.deterministic())) {
        below.add(new Demand(input, demand.source));
      }
    }
    return plan.mapChildren(child -> push(child, below));
  }

  /** The source is finished first, so that the target gets copies that equal the original. */
  private static SparkPlan pushIntoJoin(BaseJoinExec join, List<Demand> demands) {
    boolean leftFirst = leftIsSource(join);
    SparkPlan target = leftFirst ? join.right() : join.left();
    SparkPlan source =
        push(leftFirst ? join.left() : join.right(), demandsOn(join, leftFirst, demands));
    List<Demand> onTarget = demandsOn(join, !leftFirst, demands);
    if (needsMatch(join, !leftFirst) && rowsToScan(target) >= MIN_TARGET_ROWS) {
      for (KeyPair pair : keyPairs(join, leftFirst)) {
        KeySource keys = KeySource.find(source, pair.first);
        if (keys != null) {
          onTarget.add(new Demand(pair.second, keys));
        }
      }
    }
    target = push(target, onTarget);
    return ((SparkPlan) join)
        .withNewChildren(Trees.seq(leftFirst ? List.of(source, target) : List.of(target, source)));
  }

  private static long rowsToScan(SparkPlan plan) {
    TarnScan scan = Lineage.tarnScanOf(plan);
    return scan != null
        ? scan.plan().recordCount()
        : Trees.list(plan.children()).stream().mapToLong(PlanJoinKeys::rowsToScan).sum();
  }

  private static boolean leftIsSource(BaseJoinExec join) {
    if (!needsMatch(join, true) || !needsMatch(join, false)) {
      return !needsMatch(join, true);
    } else if (join instanceof BroadcastHashJoinExec broadcast) {
      return broadcast.buildPlan().equals(join.left());
    }
    return RowEstimate.of(join.left()).rows() <= RowEstimate.of(join.right()).rows();
  }

  /** Whether a row on this side that matches nothing has no effect on the join's result. */
  private static boolean needsMatch(BaseJoinExec join, boolean left) {
    JoinType type = join.joinType();
    if (type instanceof InnerLike || type instanceof LeftSemi$) {
      return true;
    }
    return left ? type instanceof RightOuter$ : keepsLeftRows(type) && !isNullAware(join);
  }

  private static boolean keepsLeftRows(JoinType type) {
    return type instanceof LeftOuter$ || type instanceof LeftAnti$ || type instanceof ExistenceJoin;
  }

  private static boolean isNullAware(BaseJoinExec join) {
    return join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin();
  }

  /** The demands on a join's output that hold for one side, directly or through its keys. */
  private static List<Demand> demandsOn(BaseJoinExec join, boolean left, List<Demand> demands) {
    JoinType type = join.joinType();
    boolean inner = type instanceof InnerLike || type instanceof LeftSemi$;
    boolean neverPadded = inner || (left ? keepsLeftRows(type) : type instanceof RightOuter$);
    List<Demand> result = new ArrayList<>();
    for (Demand demand : demands) {
      if (neverPadded && Lineage.ordinalOf(left ? join.left() : join.right(), demand.column) >= 0) {
        result.add(demand);
      }
      for (KeyPair pair : needsMatch(join, left) ? keyPairs(join, left) : List.<KeyPair>of()) {
        if (pair.second.exprId().equals(demand.column.exprId())) {
          result.add(new Demand(pair.first, demand.source));
        }
      }
    }
    return result;
  }

  private static List<KeyPair> keyPairs(BaseJoinExec join, boolean leftFirst) {
    List<KeyPair> pairs = new ArrayList<>();
    for (int i = 0; i < join.leftKeys().size(); i++) {
      Attribute left = Lineage.columnOf(join.leftKeys().apply(i));
      Attribute right = Lineage.columnOf(join.rightKeys().apply(i));
      if (left != null && right != null) {
        pairs.add(leftFirst ? new KeyPair(left, right) : new KeyPair(right, left));
      }
    }
    return pairs;
  }

  private static SparkPlan await(BatchScanExec scan, List<Demand> demands) {
    List<AwaitJoinKeysExec.KeyUse> uses = new ArrayList<>();
    List<SparkPlan> children = new ArrayList<>(List.of(scan));
    for (Demand demand : demands) {
      int ordinal = Lineage.ordinalOf(scan, demand.column);
      JoinColumn column = ordinal < 0 ? null : JoinColumn.of(scan, ordinal);
      if (column != null && column.gainsFrom(demand.source)) {
        uses.add(new AwaitJoinKeysExec.KeyUse(ordinal, demand.source.ordinal()));
        children.add(demand.source.exchange());
      }
    }
    return uses.isEmpty() ? scan : new AwaitJoinKeysExec(uses, Trees.seq(children));
  }
}
