package dev.tarn.format.expression;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Guesses what share of a group's rows match a filter, taking values to be spread evenly between
 * their bounds and columns to be independent.
 */
public final class Selectivity {
  private static final double ONE_VALUE = 0.1;
  private static final double PATTERN = 0.2;
  private static final double UNKNOWN = 0.5;
  private static final int MAX_BITS = 30;

  private Selectivity() {}

  /** What is known about the group. */
  public interface Evidence extends BoundsEvaluator.Bounds {
    /** How many bits a value of the column takes once compressed, or NaN if that is unknown. */
    double bitsPerValue(Term term);
  }

  /** A share from 0 to 1. */
  public static double of(Expression filter, Evidence evidence) {
    if (filter instanceof And and) {
      return ofAll(and.children(), evidence);
    } else if (filter instanceof Or or) {
      double none = 1;
      for (Expression child : or.children()) {
        none *= 1 - of(child, evidence);
      }
      return 1 - none;
    } else if (filter instanceof Predicate predicate) {
      return ofPredicate(predicate, evidence);
    }
    return filter instanceof Leaf ? UNKNOWN : filter == Constant.TRUE ? 1 : 0;
  }

  private static double ofAll(List<Expression> children, Evidence evidence) {
    double share = 1;
    Map<Term, Double> ranges = new HashMap<>();
    for (Expression child : children) {
      double own = of(child, evidence);
      if (child instanceof Comparison limit && isRange(limit.operator())) {
        // Two limits of one column are not independent: each cuts its own end off.
        ranges.merge(limit.term(), own, (one, other) -> Math.max(one + other - 1, one * other / 8));
      } else {
        share *= own;
      }
    }
    return ranges.values().stream().reduce(share, (one, other) -> one * other);
  }

  private static boolean isRange(Operator operator) {
    return operator != Operator.EQUAL && operator != Operator.NOT_EQUAL;
  }

  private static double ofPredicate(Predicate predicate, Evidence evidence) {
    ColumnBounds bounds = predicate.term().boundsFrom(evidence.of(predicate.term()));
    double one = oneValue(predicate.term(), bounds, evidence);
    if (predicate instanceof Comparison comparison) {
      return switch (comparison.operator()) {
        case EQUAL -> one;
        case NOT_EQUAL -> Math.max(ONE_VALUE, 1 - one);
        case LESS, LESS_OR_EQUAL -> below(comparison.value(), bounds);
        case GREATER, GREATER_OR_EQUAL -> 1 - below(comparison.value(), bounds);
      };
    } else if (predicate instanceof In in) {
      double share = Math.min(1, in.values().size() * one);
      return in.negated() ? Math.max(ONE_VALUE, 1 - share) : share;
    } else if (predicate instanceof InKeys in && !in.negated()) {
      return Math.min(1, in.keys().countBetween(Long.MIN_VALUE, Long.MAX_VALUE) * one);
    } else if (predicate instanceof IsNull isNull) {
      return isNull.negated() ? 1 : ONE_VALUE;
    } else if (predicate instanceof StringMatch match) {
      return match.negated() ? 1 - PATTERN : PATTERN;
    }
    return UNKNOWN;
  }

  private static double oneValue(Term term, ColumnBounds bounds, Evidence evidence) {
    if (bounds.lower() instanceof Number lower
        && bounds.upper() instanceof Number upper
        && (lower instanceof Integer || lower instanceof Long)) {
      return 1 / Math.max(1, upper.doubleValue() - lower.doubleValue() + 1);
    }
    // A column of n values that are equally common compresses to about log2(n) bits a row.
    double bits = term.isColumn() ? evidence.bitsPerValue(term) : Double.NaN;
    return Double.isNaN(bits)
        ? ONE_VALUE
        : Math.min(UNKNOWN, Math.pow(2, -Math.min(bits, MAX_BITS)));
  }

  private static double below(Object value, ColumnBounds bounds) {
    if (bounds.lower() instanceof Number lower && bounds.upper() instanceof Number upper) {
      double span = upper.doubleValue() - lower.doubleValue();
      double share = (((Number) value).doubleValue() - lower.doubleValue()) / span;
      return Double.isNaN(share) ? UNKNOWN : Math.max(0, Math.min(1, share));
    }
    return UNKNOWN;
  }
}
