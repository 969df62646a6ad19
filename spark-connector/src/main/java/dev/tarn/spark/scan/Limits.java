package dev.tarn.spark.scan;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Values;
import dev.tarn.spark.convert.SparkTerms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;

/** Leaves out the files that a LIMIT, with or without ORDER BY, has no need of. */
final class Limits {
  /** A file with at least {@code rows} matching rows that sort no later than {@code last}. */
  private record Supply(Object last, long rows) {}

  private Limits() {}

  /** Files that are sure to hold {@code limit} matching rows, or all files if none are. */
  static List<ScanTask> enoughFor(List<ScanTask> tasks, long limit) {
    List<ScanTask> chosen = new ArrayList<>();
    long rows = 0;
    for (ScanTask task : tasks) {
      long sure = sureRows(task);
      if (sure > 0) {
        chosen.add(task);
        rows += sure;
      }
      if (rows >= limit) {
        return chosen;
      }
    }
    return tasks;
  }

  /** A filter that the first {@code limit} rows in this order all pass; TRUE if none is known. */
  static Expression topNFilter(Schema schema, TableScan scan, SortOrder order, long limit) {
    Term key = new SparkTerms(schema).column(order.expression());
    if (key == null) {
      return Constant.TRUE;
    }
    boolean descending = order.direction() == SortDirection.DESCENDING;
    List<Supply> supplies = new ArrayList<>();
    for (ScanTask task : scan.withStatistics(Set.of(key.fieldId())).plan().tasks()) {
      ColumnBounds bounds = task.file().bounds(key);
      Object last = descending ? bounds.lower() : bounds.upper();
      if (last != null) {
        supplies.add(new Supply(last, sureRows(task) - unboundedRows(task.file(), key)));
      }
    }
    Comparator<Supply> ascending = Comparator.comparing(Supply::last, Values::compareSql);
    supplies.sort(descending ? ascending.reversed() : ascending);
    long rows = 0;
    for (Supply supply : supplies) {
      rows += Math.max(0, supply.rows);
      if (rows >= limit) {
        Operator side = descending ? Operator.GREATER_OR_EQUAL : Operator.LESS_OR_EQUAL;
        Expression early = Expressions.compare(key, side, supply.last);
        boolean nullsFirst = order.nullOrdering() == NullOrdering.NULLS_FIRST;
        return nullsFirst ? Expressions.or(early, Expressions.isNull(key)) : early;
      }
    }
    return Constant.TRUE;
  }

  /** How many rows the task gives at least. Of deletes, only a vector's count can be trusted. */
  private static long sureRows(ScanTask task) {
    long rows = task.residual() == Constant.TRUE ? task.file().recordCount() : 0;
    for (ContentFile deletes : task.deletes()) {
      rows = deletes.isDeletionVector() ? rows - deletes.recordCount() : 0;
    }
    return Math.max(0, rows);
  }

  /** How many rows may be NULL or NaN, and so lie outside the bounds. */
  private static long unboundedRows(ContentFile file, Term key) {
    ColumnStatistics column =
        file.statistics().getOrDefault(key.fieldId(), ColumnStatistics.UNKNOWN);
    Long nans = key.type().isFloatingPoint() ? column.nanCount() : Long.valueOf(0);
    return column.valueCount() == null || column.nullCount() == null || nans == null
        ? file.recordCount()
        : file.recordCount() - column.valueCount() + column.nullCount() + nans;
  }
}
