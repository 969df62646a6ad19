package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import java.io.Serial;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Compares a term with a value of the term's type, in SQL's order. The value may be NaN. */
public record Comparison(Term term, Operator operator, Object value) implements Predicate {
  @Override
  public Predicate on(Term other) {
    return new Comparison(other, operator, value);
  }

  @Override
  public boolean matchesValue(Object candidate) {
    return operator.holds(Values.compareSql(candidate, value));
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    return Values.isNaN(value)
        ? Match.of(operator.holds(-1))
        : operator.matchRanges(lower, upper, value, value);
  }

  @Override
  public Expression negate() {
    return new Comparison(term, operator.negate(), value);
  }

  @Override
  public String toString() {
    return term + " " + operator.symbol() + " " + term.show(value);
  }

  @Serial
  private Object writeReplace() {
    return value instanceof ByteBuffer bytes
        ? new Comparison(term, operator, SerializedBuffer.of(bytes))
        : this;
  }
}
