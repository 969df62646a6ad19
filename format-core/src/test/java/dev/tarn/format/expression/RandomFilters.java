package dev.tarn.format.expression;

import dev.tarn.format.partition.Bucket;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Awkward values, and random filters over them that come with SQL's answer worked out apart. */
public final class RandomFilters {
  public static final Schema SCHEMA =
      Schema.of(
          Field.optional(1, "i", Primitive.INT),
          Field.optional(2, "l", Primitive.LONG),
          Field.optional(3, "d", Primitive.DOUBLE),
          Field.optional(4, "s", Primitive.STRING),
          Field.optional(5, "m", new DecimalType(9, 2)),
          Field.optional(6, "day", Primitive.DATE),
          Field.optional(7, "ts", Primitive.TIMESTAMPTZ),
          Field.optional(8, "j", Primitive.INT),
          Field.optional(9, "b", Primitive.BINARY));

  private static final long HOUR = 3_600_000_000L;
  private static final String TOP = Character.toString(Character.MAX_CODE_POINT);
  private static final List<Object> INTS =
      List.of(
          Integer.MIN_VALUE,
          Integer.MIN_VALUE + 1,
          -2147483640,
          -11,
          -10,
          -1,
          0,
          1,
          9,
          10,
          2147483640,
          2147483646,
          Integer.MAX_VALUE);
  private static final List<List<Object>> VALUES =
      List.of(
          INTS,
          List.of(
              Long.MIN_VALUE,
              Long.MIN_VALUE + 9,
              -10L,
              -1L,
              0L,
              9L,
              10L,
              2147483646L,
              Long.MAX_VALUE - 1,
              Long.MAX_VALUE),
          List.of(
              Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, 2.0, Double.POSITIVE_INFINITY, Double.NaN),
          List.of(
              "",
              "a",
              "ab",
              "abc",
              "abd",
              "ac",
              "b",
              "a\uE000",
              "a😀",
              "a😀b",
              TOP,
              TOP + TOP + "x"),
          Stream.of("-0.11", "-0.10", "-0.01", "0.00", "0.09", "0.10", "12.34")
              .<Object>map(BigDecimal::new)
              .toList(),
          List.of(-366, -365, -32, -31, -1, 0, 30, 31, 364, 365),
          List.of(
              Long.MIN_VALUE,
              -24 * HOUR - 1,
              -24 * HOUR,
              -HOUR,
              -1L,
              0L,
              HOUR - 1,
              HOUR,
              24 * HOUR,
              24 * 31 * HOUR,
              Long.MAX_VALUE),
          INTS,
          List.of(
              bytes(),
              bytes(0),
              bytes(1, 2),
              bytes(1, 2, 3),
              bytes(1, 3),
              bytes(128),
              bytes(255, 255, 1)));
  private static final List<Transform> TRANSFORMS =
      List.of(
          Transform.identity(),
          new Bucket(3),
          new Truncate(2),
          new Truncate(10),
          TimeTransform.YEAR,
          TimeTransform.MONTH,
          TimeTransform.DAY,
          TimeTransform.HOUR,
          Transform.alwaysNull());

  /** A filter, and SQL's answer for a row: true, false or null. */
  public record Case(
      Expression filter, Function<List<@Nullable Object>, @Nullable Boolean> answer) {
    public boolean matches(List<@Nullable Object> row) {
      return Boolean.TRUE.equals(answer.apply(row));
    }
  }

  private final Random random;

  public RandomFilters(long seed) {
    random = new Random(seed);
  }

  private static ByteBuffer bytes(int... values) {
    ByteBuffer buffer = ByteBuffer.allocate(values.length);
    Arrays.stream(values).forEach(value -> buffer.put((byte) value));
    return buffer.flip();
  }

  /** A few rows, whose values lie close enough together for bounds to prove something. */
  public List<List<@Nullable Object>> rows() {
    int[] centres = VALUES.stream().mapToInt(values -> random.nextInt(values.size())).toArray();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int count = random.nextInt(3); count >= 0; count--) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int column = 0; column < centres.length; column++) {
        List<Object> values = VALUES.get(column);
        int at = (centres[column] + random.nextInt(2)) % values.size();
        row.add(random.nextInt(8) == 0 ? null : values.get(at));
      }
      rows.add(row);
    }
    return rows;
  }

  public PartitionSpec spec() {
    List<PartitionField> fields = new ArrayList<>();
    for (Field field : SCHEMA.fields()) {
      int id = PartitionSpec.FIRST_FIELD_ID + fields.size();
      fields.add(new PartitionField(field.id(), id, field.name() + "_p", transform(field)));
    }
    return new PartitionSpec(0, fields);
  }

  public static PartitionTuple partitionOf(PartitionSpec spec, List<@Nullable Object> row) {
    return PartitionTuple.of(
        spec.fields().stream()
            .map(
                f ->
                    f.transform()
                        .apply(SCHEMA.field(f.sourceId()).type(), row.get(f.sourceId() - 1)))
            .toArray());
  }

  private Transform transform(Field field) {
    return pick(TRANSFORMS.stream().filter(each -> each.accepts(field.type())).toList());
  }

  public Case filter(int depth) {
    int shape = depth == 0 ? 0 : random.nextInt(4);
    if (shape == 0) {
      return leaf();
    }
    Case left = filter(depth - 1);
    if (shape == 1) {
      return new Case(left.filter.negate(), row -> not(left.answer.apply(row)));
    }
    Case right = filter(depth - 1);
    return shape == 2
        ? new Case(
            Expressions.or(left.filter, right.filter),
            row -> or(left.answer.apply(row), right.answer.apply(row)))
        : new Case(
            Expressions.and(left.filter, right.filter),
            row -> not(or(not(left.answer.apply(row)), not(right.answer.apply(row)))));
  }

  private Case leaf() {
    Field field = pick(SCHEMA.fields());
    Transform transform = random.nextInt(4) == 0 ? transform(field) : Transform.identity();
    Term term =
        Term.of(field)
            .transformedBy(transform == Transform.alwaysNull() ? Transform.identity() : transform);
    Function<List<@Nullable Object>, @Nullable Object> read =
        row -> term.apply(row.get(field.id() - 1));
    Object one = term.apply(pick(VALUES.get(field.id() - 1)));
    Object other = random.nextInt(4) == 0 ? null : term.apply(pick(VALUES.get(field.id() - 1)));
    Operator operator = pick(List.of(Operator.values()));
    int shape = random.nextInt(8);
    if (shape == 0) {
      return new Case(Expressions.isNull(term), row -> read.apply(row) == null);
    } else if (shape == 1) {
      return new Case(
          Expressions.in(term, Arrays.asList(one, other)),
          row ->
              or(
                  compare(read.apply(row), Operator.EQUAL, one),
                  compare(read.apply(row), Operator.EQUAL, other)));
    } else if (shape == 2 && field.type() == Primitive.INT) {
      return new Case(
          new ColumnComparison(Term.of(SCHEMA, 1), operator, Term.of(SCHEMA, 8)),
          row -> compare(row.get(0), operator, row.get(7)));
    } else if (shape < 6 && one instanceof String text) {
      return shape < 5
          ? new Case(
              Expressions.startsWith(term, text),
              row -> read.apply(row) instanceof String s ? s.startsWith(text) : null)
          : new Case(
              Expressions.contains(term, text),
              row -> read.apply(row) instanceof String s ? s.contains(text) : null);
    }
    return new Case(
        Expressions.compare(term, operator, one), row -> compare(read.apply(row), operator, one));
  }

  private static @Nullable Boolean compare(
      @Nullable Object left, Operator operator, @Nullable Object right) {
    return left == null || right == null ? null : operator.holds(Values.compareSql(left, right));
  }

  private static @Nullable Boolean not(@Nullable Boolean value) {
    return value == null ? null : !value;
  }

  private static @Nullable Boolean or(@Nullable Boolean left, @Nullable Boolean right) {
    if (Boolean.TRUE.equals(left) || Boolean.TRUE.equals(right)) {
      return true;
    }
    return left == null ? null : right;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Whether a row matches, going by the filter's own leaves. */
  public static boolean test(Expression filter, List<@Nullable Object> row) {
    return Match.ALL
        == BoundsEvaluator.combine(
            filter,
            leaf ->
                Match.of(
                    leaf instanceof ColumnComparison columns
                        ? columns.test(row.get(0), row.get(7))
                        : ((Predicate) leaf).test(row.get(leaf.terms().get(0).fieldId() - 1))));
  }
}
