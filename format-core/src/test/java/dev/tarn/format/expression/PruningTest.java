package dev.tarn.format.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Values;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PruningTest {
  private static final int CASES = 30_000;
  private static final Term NUMBER = Term.of(RandomFilters.SCHEMA, 1);
  private static final Term TEXT = Term.of(RandomFilters.SCHEMA, 4);
  private static final Term TIME = Term.of(RandomFilters.SCHEMA, 7);

  @Test
  void filtersMeanWhatSqlSays() {
    RandomFilters random = new RandomFilters(1);
    for (int i = 0; i < CASES; i++) {
      RandomFilters.Case test = random.filter(3);
      assertSameRows(test, test.filter(), random.rows());
      assertSameRows(test, TimeRanges.expand(test.filter()), random.rows());
    }
  }

  @Test
  void boundsNeverChangeWhichRowsMatch() {
    RandomFilters random = new RandomFilters(2);
    int decided = 0;
    for (int i = 0; i < CASES; i++) {
      RandomFilters.Case test = random.filter(2);
      List<List<@Nullable Object>> rows = random.rows();
      BoundsEvaluator.Bounds bounds = term -> boundsOf(rows, row -> row.get(term.fieldId() - 1));
      Match match = BoundsEvaluator.evaluate(test.filter(), bounds);
      assertSameRows(test, BoundsEvaluator.residual(test.filter(), bounds), rows);
      if (match != Match.SOME) {
        assertSameRows(test, match == Match.ALL ? Constant.TRUE : Constant.FALSE, rows);
        decided++;
      }
    }
    assertThat(decided).isGreaterThan(CASES / 2);
  }

  @Test
  void partitionsNeverChangeWhichRowsMatch() {
    RandomFilters random = new RandomFilters(3);
    int decided = 0;
    for (int i = 0; i < CASES; i++) {
      RandomFilters.Case test = random.filter(1);
      PartitionSpec spec = random.spec();
      PartitionFilter filter = project(test.filter(), spec);
      List<List<@Nullable Object>> rows = random.rows();
      Expression left = filter.residual(RandomFilters.partitionOf(spec, rows.get(0)));
      assertSameRows(test, left, rows.subList(0, 1));
      decided += left instanceof Constant ? 1 : 0;
      assertSameRows(
          test,
          filter.residual(
              at -> boundsOf(rows, row -> RandomFilters.partitionOf(spec, row).get(at))),
          rows);
    }
    assertThat(decided).isGreaterThan(CASES / 3);
  }

  @Test
  void wholeDaysNeedNoFurtherTest() {
    long day = Values.MICROS_PER_DAY;
    Expression secondDay =
        Expressions.and(
            Expressions.compare(TIME, Operator.GREATER_OR_EQUAL, day),
            Expressions.compare(TIME, Operator.LESS, 2 * day));
    PartitionFilter filter =
        project(
            secondDay,
            new PartitionSpec(0, List.of(new PartitionField(7, 1000, "p", TimeTransform.DAY))));
    assertThat(IntStream.range(0, 3).mapToObj(p -> filter.residual(PartitionTuple.of(p))))
        .containsExactly(Constant.FALSE, Constant.TRUE, Constant.FALSE);
  }

  @Test
  void notEqualLeavesTheNullPartitionAlone() {
    PartitionFilter filter =
        project(
            Expressions.equal(TEXT, "x").negate(),
            new PartitionSpec(0, List.of(new PartitionField(4, 1000, "s", Transform.identity()))));
    assertThat(filter.residual(PartitionTuple.of(new Object[] {null}))).isEqualTo(Constant.FALSE);
    assertThat(filter.residual(PartitionTuple.of("y"))).isEqualTo(Constant.TRUE);
  }

  @Test
  void manyEqualitiesBecomeOneList() {
    Expression any =
        Expressions.or(
            IntStream.range(0, 5_000).mapToObj(i -> Expressions.equal(NUMBER, i)).toList());
    assertThat(any).hasToString("i IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ... 5000 values)");
  }

  @Test
  void filtersSurviveSerialization() throws IOException, ClassNotFoundException {
    RandomFilters random = new RandomFilters(4);
    for (int i = 0; i < 200; i++) {
      Expression filter = random.filter(3).filter();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(filter);
      }
      assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
          .isEqualTo(filter);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {5_000, 1L << 40, Long.MAX_VALUE})
  void keySetsKeepEveryKeyAndFewOthers(long spread) {
    Random random = new Random(spread);
    long[] keys = random.longs(200, -spread, spread).toArray();
    KeySet set = KeySet.of(keys);
    for (long key : keys) {
      assertThat(set.mightContain(key)).isTrue();
      assertThat(set.mightOverlap(key - random.nextInt(200), key + random.nextInt(200))).isTrue();
    }
    assertThat(random.longs(10_000, -spread, spread).filter(set::mightContain).count())
        .isLessThan(300);
    long greatest = Arrays.stream(keys).max().orElseThrow();
    assertThat(set.mightOverlap(greatest + 1, Long.MAX_VALUE)).isFalse();
  }

  private static PartitionFilter project(Expression filter, PartitionSpec spec) {
    return new PartitionFilter(filter, spec, id -> RandomFilters.SCHEMA.field(id).type());
  }

  private static ColumnBounds boundsOf(
      List<List<@Nullable Object>> rows, Function<List<@Nullable Object>, @Nullable Object> read) {
    return rows.stream()
        .map(row -> ColumnBounds.exactly(read.apply(row)))
        .reduce(ColumnBounds.EMPTY, ColumnBounds::union);
  }

  private static void assertSameRows(
      RandomFilters.Case test, Expression actual, List<List<@Nullable Object>> rows) {
    for (List<@Nullable Object> row : rows) {
      assertThat(RandomFilters.test(actual, row))
          .as(() -> test.filter() + " became " + actual + " for " + row)
          .isEqualTo(test.matches(row));
    }
  }
}
