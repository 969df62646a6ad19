package dev.tarn.spark.rules.rows;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.scan.DriverReadExec;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.ReadOptions;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/**
 * Replaces Spark's conversion of a Tarn scan's batches wherever its rows would be built whole:
 * under a shuffle, a sort or a sink. Generated code above it reads single values, and is left
 * alone.
 */
public final class PlanBatchRows extends ColumnarRule {
  @Override
  public Rule<SparkPlan> postColumnarTransitions() {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return ReadOptions.inSession(ReadOptions.BATCH_ROWS) ? rewrite(plan, true) : plan;
      }
    };
  }

  private static SparkPlan rewrite(SparkPlan plan, boolean builtWhole) {
    if (plan instanceof DriverReadExec) {
      return plan;
    }
    SparkPlan rows =
        plan instanceof ProjectExec project
                && project.projectList().forall(Attribute.class::isInstance)
            ? project.child()
            : plan;
    if (builtWhole
        && rows instanceof ColumnarToRowExec transition
        && transition.child() instanceof BatchScanExec scan
        && scan.scan() instanceof TarnScan tarn
        && suits(tarn, Trees.list(plan.output()))) {
      return new BatchRowsExec(plan.output(), scan);
    }
    boolean takesWholeRows = plan instanceof SortExec || !(plan instanceof CodegenSupport);
    return plan.mapChildren(child -> rewrite(child, takesWholeRows));
  }

  private static boolean suits(TarnScan scan, List<Attribute> columns) {
    return columns.stream().allMatch(column -> ValueEncoder.supports(column.dataType()))
        && !scan.request().readsUuids();
  }
}
