package dev.tarn.format.expression;

import org.jspecify.annotations.Nullable;

/** IS NULL, or IS NOT NULL when negated. The column may be of any type, nested ones too. */
public record IsNull(Term term, boolean negated) implements Predicate {
  @Override
  public Predicate on(Term other) {
    return new IsNull(other, negated);
  }

  @Override
  public boolean matchesValue(Object value) {
    return negated;
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    return Match.of(negated);
  }

  @Override
  public boolean matchesNull() {
    return !negated;
  }

  @Override
  public Expression negate() {
    return new IsNull(term, !negated);
  }

  @Override
  public String toString() {
    return term + (negated ? " IS NOT NULL" : " IS NULL");
  }
}
