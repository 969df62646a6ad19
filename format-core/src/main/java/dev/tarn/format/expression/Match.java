package dev.tarn.format.expression;

/** What is known about how many of a group's rows match a condition. */
public enum Match {
  /** No row matches, so the group can be skipped. */
  NONE,
  /** Nothing is proven: any number of rows may match. */
  SOME,
  /** Every row matches, so none needs testing. */
  ALL;

  /** The answer for a group whose rows are known to behave alike. */
  public static Match of(boolean matches) {
    return matches ? ALL : NONE;
  }

  /** The answer for this group and another, taken together. */
  public Match union(Match other) {
    return this == other ? this : SOME;
  }

  /** The answer for the opposite test, if {@code negated}, over values that are not NULL. */
  Match invertIf(boolean negated) {
    return negated && this != SOME ? of(this == NONE) : this;
  }
}
