package dev.tarn.format.expression;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns a test of a column into a test of a partition field that is derived from it.
 *
 * @param source the field's transform of its column, with the widest type the column has had
 * @param partition the field itself, which the resulting filters name
 */
record Projection(Term source, Term partition) {
  /** Hours that wrapped around lie outside this range, some 190,000 years either side of 1970. */
  private static final int LAST_SAFE_HOUR = 1_700_000_000;

  /** Holds for every partition in which some row may match. */
  Expression inclusive(Predicate test) {
    if (test instanceof IsNull) {
      return test.on(partition);
    } else if (test.term().transform().equals(source.transform())) {
      return exact(test);
    } else if (!test.term().isColumn()) {
      return Constant.TRUE;
    }
    return Expressions.or(approximate(test), wrappedAround());
  }

  /** Holds only for partitions in which every row matches. */
  Expression strict(Predicate test) {
    if (test instanceof IsNull) {
      return test.on(partition);
    }
    Expression noRowFails = inclusive((Predicate) test.negate()).negate();
    return Expressions.and(Expressions.notNull(partition), noRowFails);
  }

  private Expression exact(Predicate test) {
    if (test instanceof Comparison comparison) {
      Object value = Values.widen(partition.type(), comparison.value());
      return new Comparison(partition, comparison.operator(), value);
    } else if (test instanceof In in) {
      List<Object> values =
          in.values().stream().map(value -> Values.widen(partition.type(), value)).toList();
      return new In(partition, values, in.negated());
    }
    return test.on(partition);
  }

  private Expression approximate(Predicate test) {
    if (test instanceof Comparison comparison) {
      return compare(comparison.operator(), comparison.value(), test.term().type());
    } else if (test instanceof In in && !in.negated()) {
      return anyOf(in.values());
    } else if (test instanceof StringMatch match
        && match.position() == StringMatch.Position.STARTS_WITH
        && source.transform() instanceof Truncate truncate) {
      String kept = truncate.ofString(match.text());
      if (kept.equals(match.text())) {
        return match.on(partition);
      }
      return match.negated() ? Constant.TRUE : Expressions.equal(partition, kept);
    }
    return Constant.TRUE;
  }

  private Expression compare(Operator operator, Object value, Type type) {
    if (operator == Operator.EQUAL) {
      return anyOf(List.of(value));
    } else if (!source.transform().preservesOrder()) {
      return Constant.TRUE;
    } else if (operator == Operator.LESS && !(value instanceof Number)) {
      // A string has no predecessor, but its truncation is never greater than it is.
      return Expressions.compare(partition, Operator.LESS, value);
    }
    return switch (operator) {
      case LESS -> limit(Operator.LESS_OR_EQUAL, step(value, -1, type));
      case GREATER -> limit(Operator.GREATER_OR_EQUAL, step(value, 1, type));
      case LESS_OR_EQUAL, GREATER_OR_EQUAL -> limit(operator, value);
      case EQUAL, NOT_EQUAL -> Constant.TRUE;
    };
  }

  private Expression limit(Operator operator, Object value) {
    if (source.overflows(Values.widen(source.columnType(), value))) {
      return Constant.TRUE;
    }
    Object result = resultOf(value);
    return Expressions.compare(
        partition, operator, operator == Operator.LESS_OR_EQUAL ? roundedUp(result) : result);
  }

  private Expression anyOf(List<Object> values) {
    List<Object> results = new ArrayList<>();
    for (Object value : values) {
      Object result = resultOf(value);
      results.add(result);
      results.add(roundedUp(result));
    }
    return Expressions.in(partition, results);
  }

  private Object resultOf(Object value) {
    return requireNonNull(source.apply(Values.widen(source.columnType(), value)));
  }

  /** Early Iceberg writers rounded times before 1970 up, into the next partition. */
  private Object roundedUp(Object result) {
    return source.transform() instanceof TimeTransform && (Integer) result < 0
        ? (Object) ((Integer) result + 1)
        : result;
  }

  /** The partitions whose value overflowed, and so says nothing about their rows. */
  private Expression wrappedAround() {
    if (source.transform() == TimeTransform.HOUR) {
      return Expressions.between(partition, -LAST_SAFE_HOUR, LAST_SAFE_HOUR).negate();
    }
    List<Object> values = new ArrayList<>();
    if (source.transform() instanceof Truncate truncate) {
      Type type = source.columnType();
      // A long column may have been an int when its files were written.
      if ((type == Primitive.INT || type == Primitive.LONG)
          && truncate.ofInt(Integer.MIN_VALUE) > 0) {
        values.add(Values.widen(type, truncate.ofInt(Integer.MIN_VALUE)));
      }
      if (type == Primitive.LONG && truncate.ofLong(Long.MIN_VALUE) > 0) {
        values.add(truncate.ofLong(Long.MIN_VALUE));
      }
    }
    return Expressions.in(partition, values);
  }

  /** The next value up or down, or the value itself if its type has no such value. */
  private static Object step(Object value, int direction, Type type) {
    if (value instanceof Integer number) {
      return number == (direction < 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE)
          ? value
          : (Object) (number + direction);
    } else if (value instanceof Long number) {
      return number == (direction < 0 ? Long.MIN_VALUE : Long.MAX_VALUE)
          ? value
          : (Object) (number + direction);
    } else if (value instanceof BigDecimal number) {
      return number.add(BigDecimal.valueOf(direction, ((DecimalType) type).scale()));
    }
    return value;
  }
}
