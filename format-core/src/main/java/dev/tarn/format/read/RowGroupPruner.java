package dev.tarn.format.read;

import dev.tarn.format.expression.And;
import dev.tarn.format.expression.BoundsEvaluator;
import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Comparison;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.In;
import dev.tarn.format.expression.IsNull;
import dev.tarn.format.expression.Leaf;
import dev.tarn.format.expression.Match;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Or;
import dev.tarn.format.expression.Predicate;
import dev.tarn.format.expression.Term;
import dev.tarn.parquet.filter.RowRanges;
import dev.tarn.parquet.filter.Zones;
import dev.tarn.parquet.vector.Batch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rules out rows of the open row group of a Parquet file without reading its data pages. */
final class RowGroupPruner {
  /**
   * Each probe of a Bloom filter or a dictionary is a pass over it, so a long OR gets only some.
   */
  private static final int MAX_PROBES = 32;

  private final ParquetProjection projection;
  private final FilterCompiler compiler;
  private final Map<StoredColumn, Optional<Pages>> pages = new IdentityHashMap<>();
  private int probes;

  private record Pages(long[] firstRows, List<ColumnBounds> bounds) {}

  RowGroupPruner(ParquetProjection projection, FilterCompiler compiler) {
    this.projection = projection;
    this.compiler = compiler;
  }

  /** What the row group's bounds leave of a filter. */
  Expression residual(Expression filter) {
    Map<StoredColumn, ColumnBounds> known = new IdentityHashMap<>();
    return BoundsEvaluator.residual(
        filter,
        term -> {
          StoredColumn column = projection.columnOf(term);
          return column == null
              ? ColumnBounds.UNKNOWN
              : known.computeIfAbsent(
                  column, key -> key.boundsOf(key.leaf().rowGroupZone()).get(0));
        });
  }

  /** The rows in pages whose bounds allow a match. */
  RowRanges candidateRows(Expression filter, long rowCount) {
    pages.clear();
    return rangesOf(filter, rowCount);
  }

  /** The filter without the tests that Bloom filters and dictionaries show no row to pass. */
  Expression withoutAbsentValues(Expression filter) {
    probes = 0;
    return BoundsEvaluator.simplify(filter, leaf -> isAbsent(leaf) ? Match.NONE : Match.SOME);
  }

  private RowRanges rangesOf(Expression filter, long rowCount) {
    if (filter instanceof And and) {
      return and.children().stream()
          .map(child -> rangesOf(child, rowCount))
          .reduce(RowRanges.all(rowCount), RowRanges::intersection);
    } else if (filter instanceof Or or) {
      RowRanges union = new RowRanges();
      for (int i = 0; i < or.children().size() && union.rowCount() < rowCount; i++) {
        union = union.union(rangesOf(or.children().get(i), rowCount));
      }
      return union;
    } else if (filter instanceof Predicate predicate) {
      return pagesOf(predicate.term())
          .map(known -> matching(predicate, known))
          .orElseGet(() -> RowRanges.all(rowCount));
    }
    return RowRanges.all(filter instanceof Constant && filter != Constant.TRUE ? 0 : rowCount);
  }

  private Optional<Pages> pagesOf(Term term) {
    StoredColumn column = projection.columnOf(term);
    return column == null ? Optional.empty() : pages.computeIfAbsent(column, RowGroupPruner::read);
  }

  private static Optional<Pages> read(StoredColumn column) {
    Zones zones = column.leaf().pageZones();
    return Optional.ofNullable(zones).map(all -> new Pages(all.firstRows(), column.boundsOf(all)));
  }

  private static RowRanges matching(Predicate predicate, Pages pages) {
    RowRanges ranges = new RowRanges();
    for (int page = 0; page < pages.bounds.size(); page++) {
      if (BoundsEvaluator.evaluatePredicate(predicate, pages.bounds.get(page)) != Match.NONE) {
        ranges.add(pages.firstRows[page], pages.firstRows[page + 1]);
      }
    }
    return ranges;
  }

  private boolean isAbsent(Leaf leaf) {
    if (!(leaf instanceof Predicate predicate) || leaf instanceof IsNull) {
      return false;
    }
    StoredColumn column = projection.columnOf(predicate.term());
    // Bounds have already judged ranges well enough.
    boolean range = leaf instanceof Comparison test && test.operator() != Operator.EQUAL;
    if (column == null || range || probes++ >= MAX_PROBES) {
      return false;
    }
    List<Object> wanted = predicate.term().isColumn() ? valuesWanted(predicate) : List.of();
    return (!wanted.isEmpty() && !column.mightContainAny(wanted))
        || failsDictionary(predicate, column);
  }

  private static List<Object> valuesWanted(Predicate predicate) {
    if (predicate instanceof Comparison equality) {
      return List.of(equality.value());
    }
    return predicate instanceof In in && !in.negated() ? in.values() : List.of();
  }

  private boolean failsDictionary(Predicate predicate, StoredColumn column) {
    Batch distinct = column.distinctValues();
    if (distinct == null) {
      return false;
    }
    byte[] passes = new byte[distinct.rowCount()];
    compiler.compile(predicate).test(term -> distinct.column(0), passes.length, passes);
    for (byte passed : passes) {
      if (passed != 0) {
        return false;
      }
    }
    return true;
  }
}
