package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.expression.Expressions;
import dev.tarn.format.schema.Field;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rowlevel.InsertOnlyTarget;
import dev.tarn.spark.rowlevel.RowLevelChange;
import dev.tarn.spark.rules.compute.SparkCondition;
import dev.tarn.spark.scan.ScanRequest;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.plans.logical.WriteDelta;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.Option;

/** One analysis of a DELETE, UPDATE or MERGE, which can be run once. */
final class Statement {
  private final SparkSession spark;
  private final LogicalPlan plan;
  private final RowLevelChange change;

  /** Whether an analysed DELETE, UPDATE or MERGE writes rows to one of Tarn's tables. */
  static boolean isTarns(LogicalPlan plan) {
    return (plan instanceof WriteDelta write && write.operation() instanceof RowLevelChange)
        || (plan instanceof V2WriteCommand append
            && append.table() instanceof DataSourceV2Relation relation
            && relation.table() instanceof TarnTable);
  }

  Statement(SparkSession spark, LogicalPlan analyzed) {
    this.spark = spark;
    if (analyzed instanceof WriteDelta write) {
      this.change = (RowLevelChange) write.operation();
      this.plan = write;
    } else {
      // Spark turns a MERGE that only inserts into an append, whose commit would check nothing.
      V2WriteCommand append = (V2WriteCommand) analyzed;
      DataSourceV2Relation relation = (DataSourceV2Relation) append.table();
      TarnTable table = (TarnTable) relation.table();
      InsertOnlyTarget target = new InsertOnlyTarget(table, table.handle(), relation.options());
      this.change = target.change();
      this.plan = retargeted(append, target);
    }
  }

  private static LogicalPlan retargeted(V2WriteCommand append, Table target) {
    LogicalPlan written = Trees.withArgument((LogicalPlan) append.table(), Table.class, target);
    List<LogicalPlan> path =
        Plans.pathTo((LogicalPlan) append.withNewTable((DataSourceV2Relation) written), Join.class);
    Join join = (Join) path.get(path.size() - 1);
    LogicalPlan scan = Trees.withArgument(join.right(), Table.class, target);
    return Plans.withEnd(path, join.withNewChildrenInternal(join.left(), scan));
  }

  TableHandle target() {
    return change.handle();
  }

  boolean isOn(TableHandle table) {
    return TargetReads.sameTable(target(), table);
  }

  /** Why running the statement afresh might not do what its author meant, if it might not. */
  Optional<String> obstacleToRerun() {
    return RerunObstacles.find(spark, plan);
  }

  void run() {
    TargetReads reads = new TargetReads(change.handle(), change::alsoRead, plan);
    LogicalPlan padded =
        change.command() == RowLevelOperation.Command.DELETE
            ? plan
            : PaddedTarget.in(plan, change.handle());
    if (change.command() == RowLevelOperation.Command.MERGE) {
      try (MergePlanner merge = new MergePlanner(spark, change, padded)) {
        execute(merge.plan(reads), reads);
      }
    } else {
      execute(padded, reads);
    }
  }

  private void execute(LogicalPlan write, TargetReads reads) {
    QueryExecution execution = Plans.execution(spark, write);
    reads.noteScansIn(execution.optimizedPlan());
    reads.noteTheRest();
    testEarly(execution.optimizedPlan());
    SQLExecution.withNewExecutionId(
        execution, Option.apply("command"), () -> execution.executedPlan().executeCollect());
  }

  /** Has the target's scan apply what Spark filters straight above it, before decoding the rest. */
  private void testEarly(LogicalPlan optimized) {
    List<Field> simpleColumns =
        target().schema().fields().stream().filter(column -> column.type().isOrdered()).toList();
    for (Filter filter : Plans.all(optimized, Filter.class)) {
      if (filter.child() instanceof DataSourceV2ScanRelation relation
          && relation.scan() instanceof TarnScan scan
          && scan.request().purpose() == ScanRequest.Purpose.ROW_CHANGES) {
        change.refine(
            scan,
            Expressions.and(
                Trees.list(filter.splitConjunctivePredicates(filter.condition())).stream()
                    .flatMap(part -> SparkCondition.of(part, simpleColumns).stream())
                    .toList()));
      }
    }
  }
}
