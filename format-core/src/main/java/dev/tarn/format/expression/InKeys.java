package dev.tarn.format.expression;

import org.jspecify.annotations.Nullable;

/**
 * Keeps the rows whose key may be among many join keys. It can let other rows through, so it only
 * ever narrows what a join above it has to read. The term's values are Integers or Longs.
 */
public record InKeys(Term term, KeySet keys, boolean negated) implements Predicate {
  @Override
  public Predicate on(Term other) {
    return new InKeys(other, keys, negated);
  }

  @Override
  public boolean matchesValue(Object value) {
    return keys.mightContain(((Number) value).longValue()) != negated;
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    long from = lower == null ? Long.MIN_VALUE : ((Number) lower).longValue();
    long to = upper == null ? Long.MAX_VALUE : ((Number) upper).longValue();
    return keys.mightOverlap(from, to) ? Match.SOME : Match.NONE.invertIf(negated);
  }

  @Override
  public Expression negate() {
    return new InKeys(term, keys, !negated);
  }

  @Override
  public String toString() {
    return term + (negated ? " NOT IN " : " IN ") + keys;
  }
}
