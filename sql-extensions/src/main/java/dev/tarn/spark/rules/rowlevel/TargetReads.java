package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.spark.rowlevel.RowLevelChange;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.TarnTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * Tells a change of the scans of its own table in its source and subqueries, so that its commit
 * validates them too.
 */
final class TargetReads {
  private final RowLevelChange change;

  /** The mentions of the table whose scan has not been seen, by their first column. */
  private final Map<ExprId, TableHandle> unseen = new HashMap<>();

  TargetReads(RowLevelChange change, LogicalPlan analyzed) {
    this.change = change;
    for (DataSourceV2Relation relation : Plans.all(analyzed, DataSourceV2Relation.class)) {
      if (relation.table() instanceof TarnTable table
          && sameTable(table.handle(), change.handle())) {
        unseen.put(idOf(relation), table.handle().reading(relation.options()));
      }
    }
  }

  static boolean sameTable(TableHandle first, TableHandle second) {
    return Objects.equals(first.metadata().uuid(), second.metadata().uuid())
        && first.name().equals(second.name());
  }

  void noteScansIn(LogicalPlan optimized) {
    for (DataSourceV2ScanRelation scan : Plans.all(optimized, DataSourceV2ScanRelation.class)) {
      if (scan.relation().table() instanceof TarnTable
          && scan.scan() instanceof TarnScan tarn
          && sameTable(tarn.handle(), change.handle())) {
        unseen.remove(idOf(scan.relation()));
        note(tarn.handle(), tarn.pushedFilter());
      }
    }
  }

  /** What was answered from metadata or from Spark's cache may depend on any row. */
  void noteTheRest() {
    unseen.values().forEach(table -> note(table, Constant.TRUE));
  }

  /** A past snapshot or another branch is input like any other table. */
  private void note(TableHandle read, Expression filter) {
    if (read.isWritable() && read.branch().equals(change.handle().branch())) {
      change.alsoRead(read.snapshot().orElse(null), filter);
    }
  }

  private static ExprId idOf(DataSourceV2Relation relation) {
    return relation.output().head().exprId();
  }
}
