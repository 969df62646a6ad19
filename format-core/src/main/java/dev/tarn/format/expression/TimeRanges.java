package dev.tarn.format.expression;

import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Values;
import java.time.LocalDate;

/**
 * Rewrites tests of a column's year, month or day as ranges of the column itself, which any
 * partitioning, any bounds and the reader's fastest loops can use.
 */
public final class TimeRanges {
  private static final int MAX_LISTED = 64;

  /** No type's range overflows within this many years of 1970. */
  private static final int SAFE_YEARS = 250;

  private TimeRanges() {}

  /** The same filter, with as few time transforms as can be. */
  public static Expression expand(Expression filter) {
    return Expressions.mapLeaves(filter, TimeRanges::expandLeaf);
  }

  private static Expression expandLeaf(Leaf leaf) {
    // Hours are left alone: they wrap around for the most distant timestamps.
    if (!(leaf instanceof Predicate test && test.term().transform() instanceof TimeTransform unit)
        || unit == TimeTransform.HOUR) {
      return leaf;
    }
    Term column = test.term().transformedBy(Transform.identity());
    if (test instanceof IsNull) {
      return test.on(column);
    } else if (test instanceof Comparison comparison
        && isSafe(unit, (Integer) comparison.value())) {
      return compare(column, unit, comparison.operator(), (Integer) comparison.value());
    } else if (test instanceof In in && in.values().size() <= MAX_LISTED) {
      Expression any =
          Expressions.or(
              in.values().stream()
                  .map(value -> expandLeaf(new Comparison(in.term(), Operator.EQUAL, value)))
                  .toList());
      return in.negated() ? any.negate() : any;
    }
    return leaf;
  }

  private static Expression compare(Term column, TimeTransform unit, Operator operator, int value) {
    Expression notBefore =
        Expressions.compare(column, Operator.GREATER_OR_EQUAL, start(column, unit, value));
    Expression notAfter =
        Expressions.compare(column, Operator.LESS, start(column, unit, value + 1));
    return switch (operator) {
      case EQUAL -> Expressions.and(notBefore, notAfter);
      case NOT_EQUAL -> Expressions.and(notBefore, notAfter).negate();
      case LESS -> notBefore.negate();
      case LESS_OR_EQUAL -> notAfter;
      case GREATER -> notAfter.negate();
      case GREATER_OR_EQUAL -> notBefore;
    };
  }

  private static boolean isSafe(TimeTransform unit, int value) {
    int limit = unit.ofDays((int) LocalDate.EPOCH.plusYears(SAFE_YEARS).toEpochDay());
    return value > -limit && value < limit;
  }

  /** The column's first value in a year, month or day. */
  private static Object start(Term column, TimeTransform unit, int value) {
    long day =
        unit == TimeTransform.DAY
            ? value
            : LocalDate.EPOCH
                .plusMonths(unit == TimeTransform.YEAR ? value * 12L : value)
                .toEpochDay();
    return switch (column.type().kind()) {
      case DATE -> (Object) (int) day;
      case TIMESTAMP_NS, TIMESTAMPTZ_NS -> day * Values.MICROS_PER_DAY * Values.NANOS_PER_MICRO;
      default -> day * Values.MICROS_PER_DAY;
    };
  }
}
