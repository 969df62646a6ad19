package dev.tarn.spark.rules.write;

import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.write.TarnWrite;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.v2.V2ExistingTableWriteExec;
import org.apache.spark.sql.internal.SQLConf;
import scala.collection.immutable.Seq;

/** Hands a write its input as the plan has it: literal rows on the driver, or whole batches. */
final class DirectWrites extends ColumnarRule {
  /** The driver writes this many rows in less time than it takes to send them to tasks. */
  private static final int MAX_DRIVER_ROWS = 50_000;

  static boolean isFewRows(LogicalPlan plan) {
    return plan instanceof LocalRelation local && local.data().size() <= MAX_DRIVER_ROWS;
  }

  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return rewrite(plan);
      }
    };
  }

  private static SparkPlan rewrite(SparkPlan plan) {
    if (!(plan instanceof V2ExistingTableWriteExec exec
        && exec.write() instanceof TarnWrite write)) {
      return plan;
    }
    Optional<List<InternalRow>> rows = literalRows(exec.query());
    if (rows.isPresent()) {
      return new ExecutedCommandExec(
          new JavaCommand(
              write + " on the driver",
              spark -> {
                write.runOnDriver(rows.get());
                exec.refreshCache().apply();
              }));
    }
    return asBatches(exec.query()).map(query -> withChild(plan, query)).orElse(plan);
  }

  private static Optional<List<InternalRow>> literalRows(SparkPlan query) {
    if (query instanceof LocalTableScanExec local && local.rows().size() <= MAX_DRIVER_ROWS) {
      return Optional.of(Trees.list(local.rows()));
    }
    if (query instanceof CoalesceExec coalesce && coalesce.numPartitions() == 1) {
      return literalRows(coalesce.child());
    }
    // SELECT without FROM.
    if (query instanceof ProjectExec project
        && project.child().nodeName().endsWith("OneRowRelation")) {
      List<NamedExpression> columns = Trees.list(project.projectList());
      if (columns.stream().allMatch(column -> Trees.unaliased(column) instanceof Literal)) {
        Object[] values =
            columns.stream().map(column -> ((Literal) Trees.unaliased(column)).value()).toArray();
        return Optional.of(List.of(new GenericInternalRow(values)));
      }
    }
    return Optional.empty();
  }

  private static Optional<SparkPlan> asBatches(SparkPlan query) {
    if (query instanceof CoalesceExec coalesce) {
      return asBatches(coalesce.child()).map(child -> withChild(query, child));
    }
    SparkPlan rows = query instanceof ProjectExec project ? project.child() : query;
    Seq<NamedExpression> columns =
        query instanceof ProjectExec project
            ? project.projectList()
            : Trees.seq(List.<NamedExpression>copyOf(Trees.list(query.output())));
    return batchesBehind(rows)
        .map(batches -> new BatchesExec(batches, columns))
        .filter(BatchesExec::isWorthwhile)
        .map(SparkPlan.class::cast);
  }

  private static Optional<SparkPlan> batchesBehind(SparkPlan rows) {
    if (rows instanceof ColumnarToRowExec conversion) {
      return Optional.of(conversion.child());
    }
    return rows instanceof FileSourceScanExec scan
            && WholeStageCodegenExec.isTooManyFields(scan.conf(), scan.schema())
        ? Optional.<SparkPlan>of(withoutFieldLimit(scan)).filter(SparkPlan::supportsColumnar)
        : Optional.empty();
  }

  /**
   * Spark reads a wide file in batches too, but hands out rows, since generated code could not take
   * so many columns. A scan asks its relation's session for that limit.
   */
  private static FileSourceScanExec withoutFieldLimit(FileSourceScanExec scan) {
    HadoopFsRelation files = scan.relation();
    SparkSession session = ((SparkSession) files.sparkSession()).cloneSession();
    session.conf().set(SQLConf.WHOLESTAGE_MAX_NUM_FIELDS().key(), Integer.MAX_VALUE);
    return (FileSourceScanExec)
        Trees.<SparkPlan, HadoopFsRelation>withArgument(
            scan,
            HadoopFsRelation.class,
            new HadoopFsRelation(
                files.location(),
                files.partitionSchema(),
                files.dataSchema(),
                files.bucketSpec(),
                files.fileFormat(),
                files.options(),
                session));
  }

  private static SparkPlan withChild(SparkPlan parent, SparkPlan child) {
    return parent.withNewChildren(Trees.seq(List.of(child)));
  }
}
