package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.scan.TableScan;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rowlevel.RowLevelChange;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.plans.FullOuter$;
import org.apache.spark.sql.catalyst.plans.Inner$;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftAnti$;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.logical.BROADCAST$;
import org.apache.spark.sql.catalyst.plans.logical.HintInfo;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.JoinStrategyHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.SHUFFLE_HASH$;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Improves Spark's plan for a MERGE with what only reading the source can tell: which keys the
 * target can be pruned to, and whether the join needs a shuffle or a sort.
 */
final class MergePlanner implements AutoCloseable {
  /** A hash join cannot spill, so it gets only sources that fit in any one task. */
  private static final long MAX_HASHED_BYTES = 64L << 20;

  /** One task joins this much in about the time that it takes to set up two shuffles. */
  private static final long ONE_TASK_SOURCE_BYTES = 32L << 20;

  private static final long ONE_TASK_TARGET_VALUES = 32L << 20;

  private final SparkSession spark;
  private final RowLevelChange change;
  private final List<LogicalPlan> pathToJoin;
  private final Join join;
  private final boolean insertOnly;
  private @Nullable HeldSource held;

  MergePlanner(SparkSession spark, RowLevelChange change, LogicalPlan merge) {
    this.spark = spark;
    this.change = change;
    this.pathToJoin = Plans.pathTo(merge, Join.class);
    this.join = (Join) pathToJoin.get(pathToJoin.size() - 1);
    this.insertOnly = is(LeftAnti$.MODULE$);
  }

  /** Reads the source, and returns the plan that merges what was read. */
  LogicalPlan plan(TargetReads reads) {
    LogicalPlan source = insertOnly ? join.left() : join.right();
    LogicalPlan target = insertOnly ? join.right() : join.left();
    List<MergeKey> keys = MergeKey.findIn(join, target, source, change.handle());
    // WHEN NOT MATCHED BY SOURCE is about exactly the rows that pruning would leave out.
    List<MergeKey> pruning = is(LeftOuter$.MODULE$) || is(FullOuter$.MODULE$) ? List.of() : keys;
    List<Attribute> columns = Trees.list(source.output()).stream().filter(this::isUsed).toList();

    QueryExecution read = Plans.execution(spark, projection(source, columns, pruning));
    reads.noteScansIn(read.optimizedPlan());
    HeldSource rows = HeldSource.read(read, columns.size(), pruning);
    held = rows;
    change.narrowTo(rows.keyFilter());

    return Plans.withEnd(pathToJoin, joined(target, rows.as(columns), rows, !pruning.isEmpty()));
  }

  private Join joined(LogicalPlan target, LogicalPlan source, HeldSource rows, boolean pruned) {
    if (insertOnly) {
      return join.withNewChildrenInternal(source, target);
    }
    if (pruned && fitsOneTask(target, rows)) {
      change.runInOneTask();
      return joined(inOneTask(target), inOneTask(source), onSource(SHUFFLE_HASH$.MODULE$));
    }
    return joined(target, source, hintFor(rows.sizeBytes()));
  }

  private Join joined(LogicalPlan target, LogicalPlan source, JoinHint hint) {
    return new Join(target, source, join.joinType(), join.condition(), hint);
  }

  private boolean fitsOneTask(LogicalPlan target, HeldSource source) {
    if (source.sizeBytes() > ONE_TASK_SOURCE_BYTES) {
      return false;
    }
    TableHandle table = change.handle();
    long rows =
        TableScan.of(table.storage(), table.metadata(), table.snapshot().orElse(null))
            .where(source.keyFilter())
            .plan()
            .recordCount();
    long columns =
        Trees.list(target.output()).stream()
            .filter(
                column ->
                    isUsed(column) && table.schema().findField(List.of(column.name())).isPresent())
            .count();
    return rows * columns <= ONE_TASK_TARGET_VALUES;
  }

  private static LogicalPlan inOneTask(LogicalPlan plan) {
    return new Repartition(1, false, plan);
  }

  @Override
  public void close() {
    if (held != null) {
      held.close();
    }
  }

  private boolean isUsed(Attribute column) {
    return pathToJoin.stream().anyMatch(node -> node.references().contains(column));
  }

  private static LogicalPlan projection(
      LogicalPlan source, List<Attribute> columns, List<MergeKey> keys) {
    List<NamedExpression> output = new ArrayList<>(columns);
    for (MergeKey key : keys) {
      // The rest of the condition may keep the join from computing a key that would fail.
      output.add(
          Plans.alias(new TryEval(key.sourceValue()), "key", NamedExpression$.MODULE$.newExprId()));
    }
    return new Project(Trees.seq(output), source);
  }

  private JoinHint hintFor(long sourceBytes) {
    boolean mayBroadcast = is(Inner$.MODULE$) || is(LeftOuter$.MODULE$);
    if (mayBroadcast && sourceBytes <= spark.sessionState().conf().autoBroadcastJoinThreshold()) {
      return onSource(BROADCAST$.MODULE$);
    }
    return sourceBytes <= MAX_HASHED_BYTES ? onSource(SHUFFLE_HASH$.MODULE$) : join.hint();
  }

  private JoinHint onSource(JoinStrategyHint strategy) {
    return new JoinHint(join.hint().leftHint(), Option.apply(new HintInfo(Option.apply(strategy))));
  }

  private boolean is(JoinType type) {
    return join.joinType().equals(type);
  }
}
