package dev.tarn.spark.rules.scan;

import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.procedure.statistics.ColumnSketches;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeColumn;
import org.apache.spark.sql.catalyst.plans.logical.AnalyzeTable;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** Gives ANALYZE TABLE, which Spark refuses for catalogs other than its own, a meaning. */
final class AnalyzeStatements extends NodeRule {
  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof AnalyzeColumn analyze
        && analyze.child() instanceof ResolvedTable resolved
        && resolved.table() instanceof TarnTable table) {
      List<String> columns =
          analyze.allColumns() ? List.of() : Trees.list(analyze.columnNames().get());
      return new JavaCommand(
          "Count distinct values in " + table.name(),
          spark -> ColumnSketches.compute(spark, table.handle(), columns));
    } else if (node instanceof AnalyzeTable analyze
        && analyze.child() instanceof ResolvedTable resolved
        && resolved.table() instanceof TarnTable table) {
      return new JavaCommand(
          "Row counts and sizes of %s are always up to date".formatted(table.name()), spark -> {});
    }
    return node;
  }
}
