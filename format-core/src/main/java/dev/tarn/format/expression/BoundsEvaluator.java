package dev.tarn.format.expression;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells from bounds whether none, some or all of a group's rows match a filter. The group may be a
 * manifest, a partition, a file, a row group or a page.
 */
public final class BoundsEvaluator {
  private BoundsEvaluator() {}

  /** The bounds of a group's columns. */
  @FunctionalInterface
  public interface Bounds {
    /** Bounds of the term's column before any transform, or {@link ColumnBounds#UNKNOWN}. */
    ColumnBounds of(Term term);
  }

  /** How many of the group's rows match. */
  public static Match evaluate(Expression filter, Bounds bounds) {
    return combine(filter, leaf -> evaluateLeaf(leaf, bounds));
  }

  /**
   * What is left to test on the group's rows: TRUE if all match, FALSE if none can. The result
   * matches the same rows as the filter but may say FALSE for NULL, so do not negate it.
   */
  public static Expression residual(Expression filter, Bounds bounds) {
    return simplify(filter, leaf -> evaluateLeaf(leaf, bounds));
  }

  /** Like {@link #evaluate}, for a caller with further evidence, such as a dictionary. */
  public static Match combine(Expression filter, Function<Leaf, Match> evidence) {
    if (filter instanceof Leaf leaf) {
      return evidence.apply(leaf);
    } else if (filter instanceof And and) {
      return combine(and.children(), Match.NONE, evidence);
    } else if (filter instanceof Or or) {
      return combine(or.children(), Match.ALL, evidence);
    }
    return Match.of(filter == Constant.TRUE);
  }

  private static Match combine(
      List<Expression> children, Match decisive, Function<Leaf, Match> evidence) {
    Match result = decisive.invertIf(true);
    for (int i = 0; i < children.size(); i++) {
      Match child = combine(children.get(i), evidence);
      if (child == decisive) {
        return decisive;
      }
      result = result.union(child);
    }
    return result;
  }

  /** Like {@link #residual}, for a caller with further evidence. */
  public static Expression simplify(Expression filter, Function<Leaf, Match> evidence) {
    if (filter instanceof And and) {
      List<Expression> children = simplify(and.children(), Constant.FALSE, evidence);
      return children == null ? filter : Expressions.and(children);
    } else if (filter instanceof Or or) {
      List<Expression> children = simplify(or.children(), Constant.TRUE, evidence);
      return children == null ? filter : Expressions.or(children);
    }
    return switch (combine(filter, evidence)) {
      case NONE -> Constant.FALSE;
      case SOME -> filter;
      case ALL -> Constant.TRUE;
    };
  }

  /** Returns null if nothing changed, so that groups can share one filter object. */
  @SuppressWarnings("ReferenceEquality")
  private static @Nullable List<Expression> simplify(
      List<Expression> children, Constant decisive, Function<Leaf, Match> evidence) {
    List<Expression> simplified = new ArrayList<>(children.size());
    boolean changed = false;
    for (Expression child : children) {
      Expression left = simplify(child, evidence);
      if (left == decisive) {
        return List.of(decisive);
      }
      changed |= left != child;
      simplified.add(left);
    }
    return changed ? simplified : null;
  }

  /** How many of the group's rows pass one test. */
  public static Match evaluateLeaf(Leaf leaf, Bounds bounds) {
    if (leaf instanceof ColumnComparison comparison) {
      return compareColumns(
          comparison, bounds.of(comparison.left()), bounds.of(comparison.right()));
    }
    return leaf instanceof Predicate predicate
        ? evaluatePredicate(predicate, bounds.of(predicate.term()))
        : Match.SOME;
  }

  /** How many rows pass a test of one column that has these bounds. */
  public static Match evaluatePredicate(Predicate predicate, ColumnBounds column) {
    ColumnBounds bounds = predicate.term().boundsFrom(column);
    Match match =
        bounds.mayHaveValues() ? predicate.matchRange(bounds.lower(), bounds.upper()) : null;
    if (bounds.mayHaveNull()) {
      match = union(match, predicate.matchesNull());
    }
    Object nan = bounds.mayHaveNan() ? predicate.term().nan() : null;
    if (nan != null) {
      match = union(match, predicate.matchesValue(nan));
    }
    return match == null ? Match.NONE : match;
  }

  private static Match union(@Nullable Match soFar, boolean matches) {
    return soFar == null ? Match.of(matches) : soFar.union(Match.of(matches));
  }

  private static Match compareColumns(
      ColumnComparison comparison, ColumnBounds left, ColumnBounds right) {
    if (comparison.left().nan() != null && (left.mayHaveNan() || right.mayHaveNan())) {
      return Match.SOME;
    }
    if (!left.mayHaveValues() || !right.mayHaveValues()) {
      return Match.NONE;
    }
    Match match =
        comparison.operator().matchRanges(left.lower(), left.upper(), right.lower(), right.upper());
    return left.mayHaveNull() || right.mayHaveNull() ? match.union(Match.NONE) : match;
  }
}
