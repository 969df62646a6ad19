package dev.tarn.spark.rules.rowlevel;

import dev.tarn.spark.compat.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import scala.Option;

/** Looks into Catalyst's plans, and edits them, from Java. */
final class Plans {
  private Plans() {}

  /** The stages of running a plan, none of which has happened yet, even for a command. */
  static QueryExecution execution(SparkSession spark, LogicalPlan plan) {
    return spark.sessionState().executePlan(plan, CommandExecutionMode.SKIP());
  }

  /** Every node of a type, in subqueries too, parents first. */
  static <T> List<T> all(LogicalPlan plan, Class<T> type) {
    List<T> found = new ArrayList<>();
    collect(plan, type, found);
    return found;
  }

  private static <T> void collect(LogicalPlan plan, Class<T> type, List<T> found) {
    if (type.isInstance(plan)) {
      found.add(type.cast(plan));
    }
    Trees.list(plan.children()).forEach(child -> collect(child, type, found));
    Trees.list(plan.subqueries()).forEach(subquery -> collect(subquery, type, found));
  }

  /** The nodes from {@code plan} down to the first of a type, as far as each has one child. */
  static List<LogicalPlan> pathTo(LogicalPlan plan, Class<?> type) {
    List<LogicalPlan> path = new ArrayList<>(List.of(plan));
    for (LogicalPlan node = plan; !type.isInstance(node); path.add(node)) {
      if (node.children().size() != 1) {
        return List.of();
      }
      node = node.children().head();
    }
    return path;
  }

  /** The start of a path, with another node at its end. */
  static LogicalPlan withEnd(List<LogicalPlan> path, LogicalPlan end) {
    LogicalPlan node = end;
    for (int i = path.size() - 2; i >= 0; i--) {
      node = path.get(i).withNewChildren(Trees.seq(List.of(node)));
    }
    return node;
  }

  static Alias alias(Expression value, String name, ExprId id) {
    return new Alias(value, name, id, Trees.seq(List.of()), Option.empty(), Trees.seq(List.of()));
  }
}
