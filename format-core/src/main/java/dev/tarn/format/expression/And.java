package dev.tarn.format.expression;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Matches when every child does. Build it with {@link Expressions}, which keeps trees flat. */
public record And(List<Expression> children) implements Expression {
  public And {
    children = List.copyOf(children);
  }

  @Override
  public Expression negate() {
    return Expressions.or(children.stream().map(Expression::negate).toList());
  }

  @Override
  public String toString() {
    return children.stream().map(Expression::toString).collect(joining(" AND ", "(", ")"));
  }
}
