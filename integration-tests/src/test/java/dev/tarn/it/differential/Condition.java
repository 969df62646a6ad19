package dev.tarn.it.differential;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A WHERE clause, and its value for a row under SQL's three-valued logic. */
record Condition(String sql, Function<Map<Integer, ?>, Truth> truth) {
  /** In this order, AND is the least of two and OR the greatest. */
  enum Truth {
    FALSE,
    UNKNOWN,
    TRUE;

    static Truth of(boolean value) {
      return value ? TRUE : FALSE;
    }

    Truth not() {
      return values()[2 - ordinal()];
    }

    Truth and(Truth other) {
      return compareTo(other) < 0 ? this : other;
    }

    Truth or(Truth other) {
      return compareTo(other) > 0 ? this : other;
    }
  }

  private record Operator(String sql, IntPredicate accepts) {}

  private static final List<Operator> OPERATORS =
      List.of(
          new Operator("=", order -> order == 0),
          new Operator("<", order -> order < 0),
          new Operator("<=", order -> order <= 0),
          new Operator(">", order -> order > 0),
          new Operator(">=", order -> order >= 0));

  boolean holds(Map<Integer, ?> row) {
    return truth.apply(row) == Truth.TRUE;
  }

  static Condition random(Dice dice, Model model) {
    return random(dice, model, 2);
  }

  /** One field against a constant. */
  static Condition comparison(Dice dice, Model model, FieldPath path) {
    Column field = path.field();
    Object constant = constant(dice, model, path);
    Operator operator = dice.pick(OPERATORS);
    return onValue(
        path,
        operator.sql + " " + field.literal(constant),
        value -> operator.accepts.test(field.kind().compare(value, constant)));
  }

  /** The same rows of this model, named by their keys. */
  Condition byKeys(Model model) {
    String keys =
        model.where(this::holds).rows().stream()
            .map(row -> ", " + Model.keyOf(row))
            .collect(joining());
    return new Condition("k IN (-1" + keys + ")", truth);
  }

  private static Condition random(Dice dice, Model model, int depth) {
    if (depth == 0 || dice.oneIn(2)) {
      return leaf(dice, model);
    }
    Condition left = random(dice, model, depth - 1);
    Condition right = random(dice, model, depth - 1);
    return switch (dice.between(0, 2)) {
      case 0 -> new Condition("NOT (" + left.sql + ")", left.truth.andThen(Truth::not));
      case 1 ->
          new Condition(
              "(%s AND %s)".formatted(left.sql, right.sql),
              row -> left.truth.apply(row).and(right.truth.apply(row)));
      default ->
          new Condition(
              "(%s OR %s)".formatted(left.sql, right.sql),
              row -> left.truth.apply(row).or(right.truth.apply(row)));
    };
  }

  private static Condition leaf(Dice dice, Model model) {
    FieldPath path = dice.pick(model.scalars());
    return switch (dice.between(0, 7)) {
      case 0 -> isNull(dice.pick(model.schema().paths()));
      case 1 -> in(dice, model, path);
      case 2 -> nullSafeEquals(path, constant(dice, model, path));
      case 3 -> path.field().kind() == Kind.STRING ? like(dice, path) : remainder(dice);
      default -> comparison(dice, model, path);
    };
  }

  private static Condition isNull(FieldPath path) {
    return new Condition(path + " IS NULL", row -> Truth.of(path.valueIn(row) == null));
  }

  private static Condition in(Dice dice, Model model, FieldPath path) {
    Column field = path.field();
    List<Object> members = Stream.generate(() -> constant(dice, model, path)).limit(3).toList();
    boolean withNull = dice.oneIn(4);
    String list = members.stream().map(field::literal).collect(joining(", "));
    Condition known =
        onValue(
            path,
            "IN (" + list + (withNull ? ", NULL)" : ")"),
            value -> members.stream().anyMatch(member -> field.kind().compare(value, member) == 0));
    return withNull ? new Condition(known.sql, known.truth.andThen(Truth.UNKNOWN::or)) : known;
  }

  private static Condition nullSafeEquals(FieldPath path, Object constant) {
    Condition equal =
        onValue(
            path,
            "<=> " + path.field().literal(constant),
            value -> path.field().kind().compare(value, constant) == 0);
    return new Condition(equal.sql, row -> Truth.of(equal.holds(row)));
  }

  private static Condition like(Dice dice, FieldPath path) {
    String prefix = dice.pick(List.of("a", "ab", "a long text with a", "😀", "😀😀", "é"));
    return onValue(path, "LIKE '" + prefix + "%'", value -> value.toString().startsWith(prefix));
  }

  private static Condition remainder(Dice dice) {
    int divisor = dice.between(2, 5);
    return new Condition(
        "k % " + divisor + " = 1", row -> Truth.of(Model.keyOf(row) % divisor == 1));
  }

  private static Condition onValue(FieldPath path, String test, Predicate<Object> holds) {
    return new Condition(
        path + " " + test,
        row -> {
          @Nullable Object value = path.valueIn(row);
          return value == null ? Truth.UNKNOWN : Truth.of(holds.test(value));
        });
  }

  private static Object constant(Dice dice, Model model, FieldPath path) {
    return path.field().equals(Model.KEY) && !model.rows().isEmpty()
        ? Model.keyOf(dice.pick(model.rows()))
        : dice.pick(path.field().kind().values);
  }
}
