package dev.tarn.format.expression;

/** A condition that is the same for every row. Only {@link #TRUE} matches. */
public enum Constant implements Expression {
  TRUE,
  FALSE,
  NULL;

  @Override
  public Expression negate() {
    return switch (this) {
      case TRUE -> FALSE;
      case FALSE -> TRUE;
      case NULL -> NULL;
    };
  }
}
