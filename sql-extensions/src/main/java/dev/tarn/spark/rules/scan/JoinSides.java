package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.Trees;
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
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/** What a join does with the rows of each side. In every method, true stands for the left one. */
record JoinSides(BaseJoinExec join, JoinType type) {
  /** The columns on a join's two sides that have to be equal. */
  record KeyPair(Attribute first, Attribute second) {}

  static JoinSides of(BaseJoinExec join) {
    return new JoinSides(join, join.joinType());
  }

  SparkPlan side(boolean left) {
    return left ? join.left() : join.right();
  }

  /** The join of {@code one}, on the given side, and {@code other}. */
  SparkPlan with(boolean left, SparkPlan one, SparkPlan other) {
    return ((SparkPlan) join)
        .withNewChildren(Trees.seq(left ? List.of(one, other) : List.of(other, one)));
  }

  /** Whether every output row has a match on both sides. */
  boolean isInner() {
    return type instanceof InnerLike || type instanceof LeftSemi$;
  }

  /** Whether a row on this side that matches nothing has no effect on the result. */
  boolean needsMatch(boolean left) {
    boolean nullAware =
        join instanceof BroadcastHashJoinExec broadcast && broadcast.isNullAwareAntiJoin();
    return isInner() || (!nullAware && keepsUnmatched(!left));
  }

  /** Whether every output row comes from a row of this side. */
  boolean isNeverPadded(boolean left) {
    return isInner() || keepsUnmatched(left);
  }

  /** Whether this side, and only this one, can give rows that match nothing. */
  private boolean keepsUnmatched(boolean left) {
    return left
        ? type instanceof LeftOuter$ || type instanceof LeftAnti$ || type instanceof ExistenceJoin
        : type instanceof RightOuter$;
  }

  /** The keys that are plain columns, with the given side's first. */
  List<KeyPair> keyPairs(boolean left) {
    List<KeyPair> pairs = new ArrayList<>();
    for (int i = 0; i < join.leftKeys().size(); i++) {
      Attribute one = Lineage.columnOf(join.leftKeys().apply(i));
      Attribute other = Lineage.columnOf(join.rightKeys().apply(i));
      if (one != null && other != null) {
        pairs.add(left ? new KeyPair(one, other) : new KeyPair(other, one));
      }
    }
    return pairs;
  }
}
