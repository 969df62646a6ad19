package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.write.TarnWrite;
import dev.tarn.spark.write.WriteDistribution;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.classic.SparkSession;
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
  private static final long SETUP_BYTES = 16 << 20;

  private static final int FEW_TASKS = 4;
  private static final long BYTES_PER_TASK = 128 << 20;

  /** Smaller files cost more to create and to read than a shuffle that avoids some of them. */
  private static final long MIN_FILE_BYTES = 256 << 10;

  private static final int SAMPLE_ROWS = 4096;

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
    int cores = session.sparkContext().defaultParallelism();
    long oneTaskBytes = Math.max(SETUP_BYTES, BYTES_PER_TASK / cores);
    if (bytes <= Math.min(oneTaskBytes, layout.advisoryPartitionBytes())) {
      return Optional.of(DirectWrites.isFewRows(input) ? input : inTasks(input, 1));
    }
    boolean fewTasksSuffice =
        layout.isShuffleOptional()
            && cores <= FEW_TASKS
            && bytes <= cores * BYTES_PER_TASK
            && bytes / cores / partitionsInSample(shuffle) >= MIN_FILE_BYTES;
    return fewTasksSuffice ? Optional.of(inTasks(input, cores)) : Optional.empty();
  }

  /** Reads the partition values of the first rows, which is next to nothing beside the write. */
  private long partitionsInSample(RebalancePartitions shuffle) {
    Column[] values =
        Trees.list(shuffle.partitionExpressions()).stream()
            .map(ExpressionUtils::column)
            .toArray(Column[]::new);
    Dataset<Row> rows = Dataset.ofRows(session, shuffle.child());
    return Math.max(1, rows.select(values).takeAsList(SAMPLE_ROWS).stream().distinct().count());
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
