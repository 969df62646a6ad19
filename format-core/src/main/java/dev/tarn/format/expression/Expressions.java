package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds filters in their simplest form, and looks inside them. */
public final class Expressions {
  private Expressions() {}

  /** Compares a term with a value of its type. Nothing compares with null. */
  public static Expression compare(Term term, Operator operator, @Nullable Object value) {
    return value == null ? Constant.NULL : new Comparison(term, operator, value);
  }

  public static Expression equal(Term term, @Nullable Object value) {
    return compare(term, Operator.EQUAL, value);
  }

  /** SQL's {@code <=>}, under which NULL equals NULL and the answer is never NULL. */
  public static Expression equalNullSafe(Term term, @Nullable Object value) {
    return value == null ? isNull(term) : and(notNull(term), equal(term, value));
  }

  /** From {@code lower} to {@code upper}, both included. */
  public static Expression between(Term term, Object lower, Object upper) {
    return and(
        compare(term, Operator.GREATER_OR_EQUAL, lower),
        compare(term, Operator.LESS_OR_EQUAL, upper));
  }

  public static Expression isNull(Term term) {
    return new IsNull(term, false);
  }

  public static Expression notNull(Term term) {
    return new IsNull(term, true);
  }

  /** False for NULL, as in Spark. It needs no node of its own, since in SQL NaN equals NaN. */
  public static Expression isNan(Term term) {
    Object nan = term.nan();
    return nan == null ? Constant.FALSE : equalNullSafe(term, nan);
  }

  public static Expression startsWith(Term term, String text) {
    return new StringMatch(term, StringMatch.Position.STARTS_WITH, text, false);
  }

  public static Expression endsWith(Term term, String text) {
    return new StringMatch(term, StringMatch.Position.ENDS_WITH, text, false);
  }

  public static Expression contains(Term term, String text) {
    return new StringMatch(term, StringMatch.Position.CONTAINS, text, false);
  }

  /** SQL's IN. The values may repeat, and a null among them turns FALSE into NULL. */
  public static Expression in(Term term, Collection<? extends @Nullable Object> values) {
    List<Object> sorted = new ArrayList<>(values.size());
    for (Object value : values) {
      if (value != null) {
        sorted.add(value);
      }
    }
    sorted.sort(Values::compareSql);
    List<Object> distinct = new ArrayList<>(sorted.size());
    for (Object value : sorted) {
      if (distinct.isEmpty() || Values.compareSql(distinct.get(distinct.size() - 1), value) != 0) {
        distinct.add(value);
      }
    }
    Expression found =
        switch (distinct.size()) {
          case 0 -> Constant.FALSE;
          case 1 -> equal(term, distinct.get(0));
          default -> new In(term, distinct, false);
        };
    return sorted.size() == values.size() ? found : or(found, Constant.NULL);
  }

  public static Expression and(Expression... children) {
    return and(List.of(children));
  }

  public static Expression and(List<? extends Expression> children) {
    List<Expression> flat = new ArrayList<>(children.size());
    children.forEach(child -> flat.addAll(conjuncts(child)));
    if (flat.contains(Constant.FALSE)) {
      return Constant.FALSE;
    }
    List<Expression> merged = mergeLists(flat, true);
    return merged.size() > 1 ? new And(merged) : onlyOr(merged, Constant.TRUE);
  }

  public static Expression or(Expression... children) {
    return or(List.of(children));
  }

  public static Expression or(List<? extends Expression> children) {
    List<Expression> flat = new ArrayList<>(children.size());
    for (Expression child : children) {
      if (child == Constant.TRUE) {
        return child;
      } else if (child instanceof Or nested) {
        flat.addAll(nested.children());
      } else if (child != Constant.FALSE) {
        flat.add(child);
      }
    }
    List<Expression> merged = mergeLists(flat, false);
    return merged.size() > 1 ? new Or(merged) : onlyOr(merged, Constant.FALSE);
  }

  /** The conditions that must all hold; none for TRUE. */
  public static List<Expression> conjuncts(Expression filter) {
    if (filter instanceof And and) {
      return and.children();
    }
    return filter == Constant.TRUE ? List.of() : List.of(filter);
  }

  /** Whether no row in which this column is NULL can match. */
  public static boolean rejectsNull(Expression filter, int fieldId) {
    return Match.NONE
        == BoundsEvaluator.evaluate(
            filter,
            term -> term.fieldId() == fieldId ? ColumnBounds.ALL_NULL : ColumnBounds.UNKNOWN);
  }

  /** Matches the same rows, without the IS NOT NULL tests that other conditions make needless. */
  public static Expression withoutImpliedTests(Expression filter) {
    Set<Integer> notNull = new HashSet<>();
    for (Expression condition : conjuncts(filter)) {
      // An engine's own condition, such as coalesce(a, b) = 1, may hold where a column is NULL.
      if (condition instanceof Leaf leaf && !(leaf instanceof IsNull || leaf instanceof Computed)) {
        leaf.terms().forEach(term -> notNull.add(term.fieldId()));
      }
    }
    return and(
        conjuncts(filter).stream()
            .filter(
                each ->
                    !(each instanceof IsNull test
                        && test.negated()
                        && notNull.contains(test.term().fieldId())))
            .toList());
  }

  /** The ids of the columns that a filter reads, in the order in which it first names them. */
  public static Set<Integer> fieldIds(Expression filter) {
    Set<Integer> ids = new LinkedHashSet<>();
    forEachLeaf(filter, leaf -> leaf.terms().forEach(term -> ids.add(term.fieldId())));
    return ids;
  }

  public static void forEachLeaf(Expression filter, Consumer<Leaf> visitor) {
    if (filter instanceof Leaf leaf) {
      visitor.accept(leaf);
    } else if (filter instanceof And and) {
      and.children().forEach(child -> forEachLeaf(child, visitor));
    } else if (filter instanceof Or or) {
      or.children().forEach(child -> forEachLeaf(child, visitor));
    }
  }

  /** The filter with each leaf replaced. */
  public static Expression mapLeaves(Expression filter, Function<Leaf, Expression> replacement) {
    if (filter instanceof And and) {
      return and(and.children().stream().map(child -> mapLeaves(child, replacement)).toList());
    } else if (filter instanceof Or or) {
      return or(or.children().stream().map(child -> mapLeaves(child, replacement)).toList());
    }
    return filter instanceof Leaf leaf ? replacement.apply(leaf) : filter;
  }

  private static Expression onlyOr(List<Expression> children, Constant ifEmpty) {
    return children.isEmpty() ? ifEmpty : children.get(0);
  }

  /**
   * Drops repeats, and turns the equalities of one term into an IN list, or if {@code negated} its
   * inequalities into a NOT IN list.
   */
  private static List<Expression> mergeLists(List<Expression> children, boolean negated) {
    if (children.size() < 2) {
      return children;
    }
    Map<Term, List<Object>> lists = new LinkedHashMap<>();
    Set<Expression> merged = new LinkedHashSet<>();
    Operator listed = negated ? Operator.NOT_EQUAL : Operator.EQUAL;
    for (Expression child : children) {
      if (child instanceof Comparison one && one.operator() == listed) {
        lists.computeIfAbsent(one.term(), unused -> new ArrayList<>()).add(one.value());
      } else if (child instanceof In many && many.negated() == negated) {
        lists.computeIfAbsent(many.term(), unused -> new ArrayList<>()).addAll(many.values());
      } else {
        merged.add(child);
      }
    }
    lists.forEach(
        (term, values) -> merged.add(negated ? in(term, values).negate() : in(term, values)));
    return List.copyOf(merged);
  }
}
