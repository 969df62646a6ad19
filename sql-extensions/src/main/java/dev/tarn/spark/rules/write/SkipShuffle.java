package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.write.TarnWrite;
import dev.tarn.spark.write.WriteDistribution;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.PlanLater;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/**
 * Drops a write's shuffle where few tasks can do the work. Each task writes one file per partition,
 * so one task gives the files that the shuffle would, and a few give nearly those in a fraction of
 * the time.
 */
final class SkipShuffle extends SparkStrategy {
  /** One task writes this much in about the time that a shuffle takes to set up. */
  private static final long ONE_TASK_BYTES = 16 << 20;

  private static final int FEW_TASKS = 4;
  private static final long BYTES_PER_TASK = 128 << 20;

  private final SparkSession session;

  SkipShuffle(SparkSession session) {
    this.session = session;
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    List<SparkPlan> plans = List.of();
    if (WriteCommands.write(plan) instanceof TarnWrite write && write.layout().shuffles()) {
      V2WriteCommand command = (V2WriteCommand) plan;
      plans =
          withoutShuffle(command.query(), write.layout()).stream()
              .<SparkPlan>map(query -> new PlanLater((LogicalPlan) command.withNewQuery(query)))
              .toList();
    }
    return Trees.seq(plans);
  }

  private Optional<LogicalPlan> withoutShuffle(LogicalPlan query, WriteDistribution layout) {
    if (query instanceof Sort sort) {
      return withoutShuffle(sort.child(), layout)
          .map(child -> sort.withNewChildInternal(inTasks(child, 1)));
    }
    if (!(query instanceof RebalancePartitions shuffle) || !isCheapScan(shuffle.child())) {
      return Optional.empty();
    }
    LogicalPlan input = shuffle.child();
    double bytes = input.stats().sizeInBytes().toDouble();
    if (bytes <= Math.min(ONE_TASK_BYTES, layout.advisoryPartitionBytes())) {
      return Optional.of(DirectWrites.isFewRows(input) ? input : inTasks(input, 1));
    }
    int cores = session.sparkContext().defaultParallelism();
    boolean fewTasksSuffice = cores <= FEW_TASKS && bytes <= cores * BYTES_PER_TASK;
    return fewTasksSuffice && layout.isShuffleOptional()
        ? Optional.of(inTasks(input, cores))
        : Optional.empty();
  }

  private static LogicalPlan inTasks(LogicalPlan input, int tasks) {
    return input instanceof Repartition ? input : new Repartition(tasks, false, input);
  }

  /** Whether a plan's size is known fairly well, and says how much work it is. */
  private static boolean isCheapScan(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter) {
      return !plan.containsPattern(TreePattern.SCALA_UDF())
          && !plan.containsPattern(TreePattern.PLAN_EXPRESSION())
          && isCheapScan(plan.children().head());
    }
    return plan.children().isEmpty();
  }
}
