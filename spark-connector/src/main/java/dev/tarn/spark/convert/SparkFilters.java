package dev.tarn.spark.convert;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.expression.ColumnComparison;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.StringMatch;
import dev.tarn.format.expression.Term;
import dev.tarn.format.expression.TimeRanges;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.jspecify.annotations.Nullable;

/** Spark's predicates as the table format's filters. */
public final class SparkFilters {

  private final SparkTerms terms;
  private final boolean exact;

  private SparkFilters(Schema schema, boolean exact) {
    this.terms = new SparkTerms(schema);
    this.exact = exact;
  }

  /** A filter that is TRUE, FALSE and NULL for just the same rows, if there is one. */
  public static Optional<Expression> convert(Schema schema, Predicate predicate) {
    return Optional.ofNullable(new SparkFilters(schema, true).convert(predicate, false, 0));
  }

  /** The same for predicates that must all hold. */
  static Optional<Expression> convertAll(Schema schema, Predicate[] predicates) {
    List<Expression> filters =
        Arrays.stream(predicates).flatMap(each -> convert(schema, each).stream()).toList();
    return filters.size() == predicates.length
        ? Optional.of(Expressions.and(filters))
        : Optional.empty();
  }

  /** A filter that matches at least the predicate's rows: what has no equivalent counts as TRUE. */
  public static Expression weaken(Schema schema, Predicate predicate) {
    return requireNonNull(new SparkFilters(schema, false).convert(predicate, false, 0));
  }

  private @Nullable Expression convert(Predicate predicate, boolean negated, int depth) {
    // What lies deeper is left for Spark to evaluate.
    Expression result =
        switch (depth > Expression.MAX_DEPTH ? "" : predicate.name()) {
          case "NOT" -> convert((Predicate) predicate.children()[0], !negated, depth + 1);
          case "AND", "OR" -> junction(predicate, negated, depth);
          default -> {
            Expression leaf = leaf(predicate);
            yield leaf != null && negated ? leaf.negate() : leaf;
          }
        };
    return result == null && !exact ? Constant.TRUE : result;
  }

  /** Spark nests a long chain two at a time, so it is taken apart without recursion. */
  private @Nullable Expression junction(Predicate root, boolean negated, int depth) {
    List<Expression> children = new ArrayList<>();
    Deque<Predicate> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Predicate next = pending.pop();
      if (next.name().equals(root.name())) {
        pending.push((Predicate) next.children()[1]);
        pending.push((Predicate) next.children()[0]);
        continue;
      }
      Expression child = convert(next, negated, depth + 1);
      if (child == null) {
        return null;
      }
      children.add(child);
    }
    return root.name().equals("AND") != negated
        ? Expressions.and(children)
        : Expressions.or(children);
  }

  private @Nullable Expression leaf(Predicate predicate) {
    for (Operator operator : Operator.values()) {
      if (operator.symbol().equals(predicate.name())) {
        return compare(predicate, operator, false);
      }
    }
    return switch (predicate.name()) {
      case "ALWAYS_TRUE" -> Constant.TRUE;
      case "ALWAYS_FALSE" -> Constant.FALSE;
      case "<=>" -> compare(predicate, Operator.EQUAL, true);
      case "IS_NULL", "IS_NOT_NULL" -> nullTest(predicate);
      case "IN" -> in(predicate);
      case "STARTS_WITH", "ENDS_WITH", "CONTAINS" -> stringMatch(predicate);
      default -> null;
    };
  }

  private @Nullable Expression compare(Predicate predicate, Operator operator, boolean nullSafe) {
    boolean flipped = predicate.children()[0] instanceof Literal;
    Term term = terms.term(predicate.children()[flipped ? 1 : 0]);
    if (term == null) {
      return null;
    }
    if (!(predicate.children()[flipped ? 0 : 1] instanceof Literal<?> literal)) {
      Term other = terms.term(predicate.children()[1]);
      boolean alike = other != null && other.isColumn() && other.type().equals(term.type());
      return other != null && alike && term.isColumn() && !nullSafe
          ? new ColumnComparison(term, operator, other)
          : null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    if (!SparkTerms.addValue(predicate.children()[flipped ? 1 : 0], term, literal, values)) {
      return null;
    }
    return TimeRanges.expand(
        nullSafe
            ? Expressions.equalNullSafe(term, values.get(0))
            : Expressions.compare(term, flipped ? operator.flip() : operator, values.get(0)));
  }

  private @Nullable Expression nullTest(Predicate predicate) {
    Term term = terms.term(predicate.children()[0]);
    if (term == null) {
      return null;
    }
    Expression isNull =
        terms.isNeverNull(term)
            ? Constant.FALSE
            : Expressions.isNull(term.transformedBy(Transform.identity()));
    return predicate.name().equals("IS_NULL") ? isNull : isNull.negate();
  }

  private @Nullable Expression in(Predicate predicate) {
    Term term = terms.term(predicate.children()[0]);
    if (term == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 1; i < predicate.children().length; i++) {
      if (!(predicate.children()[i] instanceof Literal<?> literal)
          || !SparkTerms.addValue(predicate.children()[0], term, literal, values)) {
        return null;
      }
    }
    // Whether NULL in an empty list is NULL or FALSE depends on a Spark setting.
    return values.isEmpty() && exact ? null : TimeRanges.expand(Expressions.in(term, values));
  }

  private @Nullable Expression stringMatch(Predicate predicate) {
    Term term = terms.term(predicate.children()[0]);
    List<@Nullable Object> values = new ArrayList<>();
    if (term == null
        || term.type() != Primitive.STRING
        || !(predicate.children()[1] instanceof Literal<?> literal)
        || !SparkTerms.addValue(predicate.children()[0], term, literal, values)) {
      return null;
    }
    return values.get(0) instanceof String text
        ? new StringMatch(term, StringMatch.Position.valueOf(predicate.name()), text, false)
        : Constant.NULL;
  }
}
