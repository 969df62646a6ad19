package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares two untransformed columns of one type, in SQL's order. */
public record ColumnComparison(Term left, Operator operator, Term right) implements Leaf {
  public ColumnComparison {
    if (!left.isColumn() || !right.isColumn() || !left.type().equals(right.type())) {
      throw new IllegalArgumentException(
          "Expected two plain columns of one type, not %s and %s".formatted(left, right));
    }
  }

  /** Whether a row with these two values matches. */
  public boolean test(@Nullable Object leftValue, @Nullable Object rightValue) {
    return leftValue != null
        && rightValue != null
        && operator.holds(Values.compareSql(leftValue, rightValue));
  }

  @Override
  public List<Term> terms() {
    return List.of(left, right);
  }

  @Override
  public Expression negate() {
    return new ColumnComparison(left, operator.negate(), right);
  }

  @Override
  public String toString() {
    return left + " " + operator.symbol() + " " + right;
  }
}
