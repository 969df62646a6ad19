package dev.tarn.spark.changes;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.convert.SparkFilters;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.Splitting;
import dev.tarn.spark.source.TableHandle;
import java.util.Arrays;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Narrows a read of the feed. Filters only save work here: Spark still applies them all. */
final class ChangesScanBuilder
    implements SupportsPushDownV2Filters, SupportsPushDownRequiredColumns {
  private final TableHandle handle;
  private final CaseInsensitiveStringMap options;
  private final Schema readable;
  private StructType columns;
  private Expression filter = Constant.TRUE;

  ChangesScanBuilder(
      TableHandle handle, CaseInsensitiveStringMap options, Schema readable, StructType columns) {
    this.handle = handle;
    this.options = options;
    this.readable = readable;
    this.columns = columns;
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    filter =
        Expressions.and(
            Arrays.stream(predicates)
                .map(predicate -> SparkFilters.weaken(handle.schema(), predicate))
                .toList());
    return predicates;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return new Predicate[0];
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    columns = requiredSchema;
  }

  @Override
  public Scan build() {
    return new ChangesScan(
        new ChangeRequest(
            handle,
            options,
            SparkTypes.project(readable, columns),
            columns,
            filter,
            Splitting.packer(handle, options, 1)));
  }
}
