package dev.tarn.format.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A test of one column, or of a transform of one column. */
public sealed interface Predicate extends Leaf permits Comparison, In, IsNull, StringMatch, InKeys {
  Term term();

  /** The same test of another term, which has the same type. */
  Predicate on(Term other);

  /** Whether a row matches if its term, with any transform already applied, has this value. */
  boolean matchesValue(Object value);

  /**
   * Which of the term's values from {@code lower} to {@code upper} match. Both ends are included,
   * neither is NaN, and null leaves that end open.
   */
  Match matchRange(@Nullable Object lower, @Nullable Object upper);

  /** Whether a row matches if its column is NULL. */
  default boolean matchesNull() {
    return false;
  }

  /** Whether a row matches if its column has this value. Applies the term's transform. */
  default boolean test(@Nullable Object columnValue) {
    Object value = term().apply(columnValue);
    return value == null ? matchesNull() : matchesValue(value);
  }

  @Override
  default List<Term> terms() {
    return List.of(term());
  }
}
