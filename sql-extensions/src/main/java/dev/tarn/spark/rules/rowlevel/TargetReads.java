package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.TarnTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.jspecify.annotations.Nullable;

/**
 * Tells a change of the scans of its own table in its source and subqueries, so that its commit
 * validates them too.
 */
public final class TargetReads {
  private final TableHandle target;
  private final BiConsumer<@Nullable Snapshot, Expression> alsoRead;

  /** The mentions of the table whose scan has not been seen, by their first column. */
  private final Map<ExprId, TableHandle> unseen = new HashMap<>();

  public TargetReads(
      TableHandle target,
      BiConsumer<@Nullable Snapshot, Expression> alsoRead,
      LogicalPlan analyzed) {
    this.target = target;
    this.alsoRead = alsoRead;
    for (DataSourceV2Relation relation : Plans.all(analyzed, DataSourceV2Relation.class)) {
      if (relation.table() instanceof TarnTable table && sameTable(table.handle(), target)) {
        unseen.put(idOf(relation), table.handle().reading(relation.options()));
      }
    }
  }

  static boolean sameTable(TableHandle first, TableHandle second) {
    return Objects.equals(first.metadata().uuid(), second.metadata().uuid())
        && first.name().equals(second.name());
  }

  public void noteScansIn(LogicalPlan optimized) {
    for (DataSourceV2ScanRelation scan : Plans.all(optimized, DataSourceV2ScanRelation.class)) {
      if (scan.relation().table() instanceof TarnTable
          && scan.scan() instanceof TarnScan tarn
          && sameTable(tarn.handle(), target)) {
        unseen.remove(idOf(scan.relation()));
        if (isOnSameBranch(tarn.handle())) {
          alsoRead.accept(tarn.snapshot(), tarn.pushedFilter());
        }
      }
    }
  }

  /**
   * What was answered from metadata or from Spark's cache may depend on any row. Spark refreshes a
   * table before it reads it, so even an old DataFrame saw at least the statement's own snapshot.
   */
  public void noteTheRest() {
    if (unseen.values().stream().anyMatch(this::isOnSameBranch)) {
      alsoRead.accept(target.snapshot().orElse(null), Constant.TRUE);
    }
  }

  /** A past snapshot or another branch is input like any other table. */
  private boolean isOnSameBranch(TableHandle read) {
    return read.isWritable() && read.branch().equals(target.branch());
  }

  private static ExprId idOf(DataSourceV2Relation relation) {
    return relation.output().head().exprId();
  }
}
