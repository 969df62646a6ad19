package dev.tarn.format.expression;

import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * Tests what is left of an int or long after division, as sharding and sampling do. Unlike other
 * arithmetic it cannot overflow, so it may be evaluated on any row, in any order.
 *
 * @param divisor not zero
 * @param test of a long: the remainder, which has the sign of the dividend
 */
public record Remainder(Term term, long divisor, Predicate test) implements Predicate {
  /** The term for {@code test} to be about. */
  public static Term termOf(Term dividend, long divisor) {
    return new Term(
        dividend.fieldId(), dividend + " % " + divisor, Primitive.LONG, Transform.identity());
  }

  /** The filter on the dividend, given comparisons and lists on {@link #termOf} it. */
  public static Expression where(Term dividend, long divisor, Expression test) {
    return Expressions.mapLeaves(test, leaf -> new Remainder(dividend, divisor, (Predicate) leaf));
  }

  @Override
  public Predicate on(Term other) {
    return new Remainder(other, divisor, test);
  }

  @Override
  public boolean matchesValue(Object value) {
    return test.matchesValue(((Number) value).longValue() % divisor);
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    // Between two multiples of the divisor, remainders rise with their dividends.
    return lower instanceof Number low
            && upper instanceof Number high
            && low.longValue() / divisor == high.longValue() / divisor
        ? test.matchRange(low.longValue() % divisor, high.longValue() % divisor)
        : Match.SOME;
  }

  @Override
  public Expression negate() {
    return new Remainder(term, divisor, (Predicate) test.negate());
  }

  @Override
  public String toString() {
    return test.toString();
  }
}
