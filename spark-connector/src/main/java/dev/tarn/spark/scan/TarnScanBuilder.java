package dev.tarn.spark.scan;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.PredicateText;
import dev.tarn.spark.convert.SparkFilters;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.ReadOptions;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownTopN;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes what Spark can push into a scan. Filters that convert are applied exactly by the reader, so
 * they leave Spark's plan, and columns that only they need are never handed to Spark.
 */
public final class TarnScanBuilder
    implements SupportsPushDownV2Filters,
        SupportsPushDownRequiredColumns,
        SupportsPushDownAggregates,
        SupportsPushDownLimit,
        SupportsPushDownTopN {

  private final TableHandle handle;
  private final CaseInsensitiveStringMap options;
  private final List<Predicate> pushed = new ArrayList<>();
  private ScanRequest.Purpose purpose = ScanRequest.Purpose.QUERY;
  private TableScan tableScan;
  private @Nullable StructType columns;
  private long limit = ScanRequest.NO_LIMIT;
  private @Nullable Scan aggregated;
  private Consumer<TarnScan> onBuild = scan -> {};

  public TarnScanBuilder(TableHandle table, CaseInsensitiveStringMap options) {
    boolean isIncremental = ReadOptions.START_SNAPSHOT_ID.findIn(options).isPresent();
    this.handle = (isIncremental ? table.allowingOldNulls() : table).reading(options);
    this.options = options;
    this.tableScan = tableScan(handle, options);
  }

  private static TableScan tableScan(TableHandle handle, Map<String, String> options) {
    Optional<Long> start = ReadOptions.START_SNAPSHOT_ID.findIn(options);
    Optional<Long> end = ReadOptions.END_SNAPSHOT_ID.findIn(options);
    if (start.isEmpty() && end.isPresent()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot read %s with end-snapshot-id alone. Add start-snapshot-id, or use snapshot-id."
              .formatted(handle.name()));
    }
    Optional<Snapshot> snapshot =
        end.map(id -> handle.at(new AsOf.Id(id))).orElse(handle).snapshot();
    TableScan scan = TableScan.of(handle.storage(), handle.metadata(), snapshot.orElse(null));
    return start.map(scan::appendsAfter).orElse(scan);
  }

  /**
   * Makes this the scan of a DELETE, UPDATE or MERGE, which is told about the scan once built.
   *
   * @param keys a filter that Spark does not know of
   */
  public TarnScanBuilder forRowChanges(Expression keys, Consumer<TarnScan> listener) {
    purpose = ScanRequest.Purpose.ROW_CHANGES;
    tableScan = tableScan.where(keys);
    onBuild = listener;
    return this;
  }

  @Override
  public Predicate[] pushPredicates(Predicate[] predicates) {
    Schema schema = handle.readableSchema();
    List<Expression> filters = new ArrayList<>();
    List<Predicate> leftToSpark = new ArrayList<>();
    for (Predicate predicate : predicates) {
      Optional<Expression> exact = SparkFilters.convert(schema, predicate);
      filters.add(exact.orElseGet(() -> SparkFilters.weaken(schema, predicate)));
      (exact.isPresent() && !ReadOptions.KEEP_FILTERS.from(options) ? pushed : leftToSpark)
          .add(predicate);
    }
    tableScan = tableScan.where(Expressions.and(filters));
    return leftToSpark.toArray(Predicate[]::new);
  }

  @Override
  public Predicate[] pushedPredicates() {
    return pushed.stream().filter(PredicateText::isPrintable).toArray(Predicate[]::new);
  }

  @Override
  public void pruneColumns(StructType requiredSchema) {
    columns = requiredSchema;
  }

  @Override
  public boolean supportCompletePushDown(Aggregation aggregation) {
    aggregated =
        purpose == ScanRequest.Purpose.QUERY
                && ReadOptions.inSession(ReadOptions.AGGREGATES_FROM_METADATA)
            ? MetadataAggregates.answer(handle, tableScan, aggregation)
            : null;
    return aggregated != null;
  }

  @Override
  public boolean pushAggregation(Aggregation aggregation) {
    return aggregated != null;
  }

  @Override
  public boolean pushLimit(int rows) {
    if (purpose != ScanRequest.Purpose.QUERY || aggregated != null) {
      return false;
    }
    limit = rows;
    return true;
  }

  @Override
  public boolean pushTopN(SortOrder[] orders, int rows) {
    if (purpose != ScanRequest.Purpose.QUERY || aggregated != null) {
      return false;
    }
    Expression threshold = Limits.topNFilter(handle.schema(), tableScan, orders[0], rows);
    tableScan = tableScan.where(threshold);
    return threshold != Constant.TRUE;
  }

  /** Spark keeps its own limit and sort, since each task applies them only to its share. */
  @Override
  public boolean isPartiallyPushed() {
    return true;
  }

  @Override
  public Scan build() {
    if (aggregated != null) {
      return aggregated;
    }
    StructType readSchema = columns == null ? SparkTypes.toSpark(handle.schema()) : columns;
    Schema projection = SparkTypes.project(handle.readableSchema(), readSchema);
    boolean grouped =
        purpose == ScanRequest.Purpose.QUERY
            && (ReadOptions.GROUP_BY_PARTITION.from(options)
                || ReadOptions.inSession(ReadOptions.PRESERVE_DATA_GROUPING));
    TarnScan scan =
        new TarnScan(
            new ScanRequest(
                handle, options, purpose, tableScan, projection, readSchema, limit, grouped));
    onBuild.accept(scan);
    return scan;
  }
}
