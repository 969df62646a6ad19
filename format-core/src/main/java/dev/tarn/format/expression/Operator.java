package dev.tarn.format.expression;

import dev.tarn.format.schema.Values;
import org.jspecify.annotations.Nullable;

/** SQL's six comparisons. */
public enum Operator {
  EQUAL("="),
  NOT_EQUAL("<>"),
  LESS("<"),
  LESS_OR_EQUAL("<="),
  GREATER(">"),
  GREATER_OR_EQUAL(">=");

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public String symbol() {
    return symbol;
  }

  /** Whether the comparison holds, given the sign of comparing its left side with its right. */
  public boolean holds(int order) {
    return switch (this) {
      case EQUAL -> order == 0;
      case NOT_EQUAL -> order != 0;
      case LESS -> order < 0;
      case LESS_OR_EQUAL -> order <= 0;
      case GREATER -> order > 0;
      case GREATER_OR_EQUAL -> order >= 0;
    };
  }

  /** The comparison that holds exactly when this one does not. */
  public Operator negate() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case LESS -> GREATER_OR_EQUAL;
      case LESS_OR_EQUAL -> GREATER;
      case GREATER -> LESS_OR_EQUAL;
      case GREATER_OR_EQUAL -> LESS;
    };
  }

  /** The comparison that means the same once its two sides are swapped. */
  public Operator flip() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case LESS -> GREATER;
      case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
      case GREATER -> LESS;
      case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
    };
  }

  /** For which pairs, one value from each of two ranges, this holds. A null end is open. */
  Match matchRanges(
      @Nullable Object leftLower,
      @Nullable Object leftUpper,
      @Nullable Object rightLower,
      @Nullable Object rightUpper) {
    int least =
        leftLower == null || rightUpper == null ? -1 : Values.compareSql(leftLower, rightUpper);
    int greatest =
        leftUpper == null || rightLower == null ? 1 : Values.compareSql(leftUpper, rightLower);
    Match atEnds = Match.of(holds(least)).union(Match.of(holds(greatest)));
    return least < 0 && greatest > 0 ? atEnds.union(Match.of(holds(0))) : atEnds;
  }
}
