package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import org.jspecify.annotations.Nullable;

/** Looks for a fixed text in a string. No character of {@code text} is a wildcard. */
public record StringMatch(Term term, Position position, String text, boolean negated)
    implements Predicate {

  /** Where in the string the text has to be. */
  public enum Position {
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS
  }

  @Override
  public Predicate on(Term other) {
    return new StringMatch(other, position, text, negated);
  }

  @Override
  public boolean matchesValue(Object value) {
    String string = (String) value;
    boolean found =
        switch (position) {
          case STARTS_WITH -> string.startsWith(text);
          case ENDS_WITH -> string.endsWith(text);
          case CONTAINS -> string.contains(text);
        };
    return found != negated;
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    if (lower != null && lower.equals(upper)) {
      return Match.of(matchesValue(lower));
    }
    if (position != Position.STARTS_WITH) {
      return Match.SOME;
    }
    // The strings that share a prefix are one unbroken range, which starts at the prefix.
    int lowerSide = lower == null ? -1 : sideOfPrefix((String) lower);
    int upperSide = upper == null ? 1 : sideOfPrefix((String) upper);
    return lowerSide == upperSide ? Match.of(lowerSide == 0).invertIf(negated) : Match.SOME;
  }

  private int sideOfPrefix(String bound) {
    return bound.startsWith(text) ? 0 : Integer.signum(Values.compareSql(bound, text));
  }

  @Override
  public Expression negate() {
    return new StringMatch(term, position, text, !negated);
  }

  @Override
  public String toString() {
    return term + (negated ? " NOT " : " ") + position + " " + term.show(text);
  }
}
