package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.rowlevel.TargetReads;
import dev.tarn.spark.write.TarnWrite;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OverwriteByExpression;
import org.apache.spark.sql.catalyst.plans.logical.OverwritePartitionsDynamic;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/**
 * Tells an overwrite which rows of its own table its query reads, so that it cannot silently wipe
 * out a change that it never saw. It plans nothing: a strategy is the first hook that sees the
 * scans.
 */
final class OverwriteReads extends SparkStrategy {
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    if (WriteCommands.write(plan) instanceof TarnWrite write) {
      if (plan instanceof OverwriteByExpression overwrite) {
        note(write, overwrite.analyzedQuery().getOrElse(overwrite::query), overwrite.query());
      } else if (plan instanceof OverwritePartitionsDynamic dynamic) {
        note(write, dynamic.query(), dynamic.query());
      }
    }
    return Trees.seq(List.of());
  }

  private static void note(TarnWrite write, LogicalPlan analyzed, LogicalPlan optimized) {
    TargetReads reads = new TargetReads(write.handle(), write::alsoRead, analyzed);
    reads.noteScansIn(optimized);
    reads.noteTheRest();
  }
}
