package dev.tarn.format.read;

import static dev.tarn.format.expression.RandomFilters.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.RandomFilters;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.read.ReadCounters.Counter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Filters on batches, and every shortcut before them, must give SQL's rows. */
class FilteredReadTest {
  private static final Term NUMBER = Term.of(SCHEMA, 2);
  private static final Term TEXT = Term.of(SCHEMA, 4);

  private final ReadCounters counters = new ReadCounters();

  @Test
  void givesTheRowsThatMatchAndAreNotDeleted(@TempDir Path folder) {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      RandomFilters filters = new RandomFilters(seed);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (rows.size() < 600) {
        List<List<@Nullable Object>> alike = filters.rows();
        random.ints(random.nextInt(40), 0, alike.size()).forEach(i -> rows.add(alike.get(i)));
      }
      ContentFile file = write(folder, rows, anyLayout(random));
      BitSet deleted = new BitSet();
      random.ints(random.nextInt(3) * 40L, 0, rows.size()).forEach(deleted::set);

      for (int i = 0; i < 60; i++) {
        RandomFilters.Case filter = filters.filter(random.nextInt(4));
        Field shown = SCHEMA.fields().get(random.nextInt(SCHEMA.fields().size()));
        List<List<@Nullable Object>> expected =
            IntStream.range(0, rows.size())
                .filter(row -> !deleted.get(row) && filter.matches(rows.get(row)))
                .mapToObj(row -> Arrays.asList(rows.get(row).get(shown.id() - 1), (long) row))
                .toList();

        assertThat(read(file, shown, filter.filter(), deleted))
            .as("seed %d: %s", seed, filter.filter())
            .isEqualTo(expected);
      }
    }
    assertThat(counters.get(Counter.ROW_GROUPS_SKIPPED)).isPositive();
    assertThat(counters.get(Counter.PAGES_SKIPPED)).isPositive();
  }

  /** Rows hold the even numbers in order, as a long, and as text that a dictionary holds. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # shortcut   | number | text | Bloom | rows | row groups | pages
          bounds       | -2     |      | false | 0    | 0          | 0
          page index   | 1000   |      | false | 1    | 1          | 2
          no shortcut  | 1001   |      | false | 0    | 1          | 1
          Bloom filter | 1001   |      | true  | 0    | 0          | 0
          dictionary   |        | k3   | false | 0    | 0          | 0
          """)
  void readsOnlyWhatMayMatch(
      String shortcut,
      @Nullable Long number,
      @Nullable String text,
      String bloom,
      int rows,
      long rowGroups,
      long pages,
      @TempDir Path folder) {
    ContentFile file =
        write(
            folder,
            evenRows(),
            Map.of(
                "write.parquet.page-row-limit",
                "200",
                "write.parquet.bloom-filter-enabled.column.l",
                bloom));
    Expression filter =
        text == null ? Expressions.equal(NUMBER, number) : Expressions.equal(TEXT, text);

    assertThat(read(file, SCHEMA.field(4), filter, new BitSet())).as(shortcut).hasSize(rows);
    assertThat(counters.get(Counter.ROW_GROUPS_READ)).isEqualTo(rowGroups);
    assertThat(counters.get(Counter.PAGES_READ)).isEqualTo(pages);
  }

  @Test
  void takesHugeFilters(@TempDir Path folder) {
    ContentFile file = write(folder, evenRows(), Map.of("write.parquet.page-row-limit", "200"));
    List<Long> sparse = LongStream.range(0, 100_000).map(i -> i * i * i).boxed().toList();
    Expression anyOf =
        Expressions.or(
            LongStream.range(0, 5000)
                .mapToObj(i -> Expressions.between(NUMBER, 4 * i, 4 * i + 1))
                .toList());

    assertThat(read(file, SCHEMA.field(4), Expressions.in(NUMBER, sparse), new BitSet()))
        .hasSize(8);
    assertThat(read(file, SCHEMA.field(4), anyOf, new BitSet())).hasSize(1000);
  }

  private static List<List<@Nullable Object>> evenRows() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (long even = 0; even < 4000; even += 2) {
      List<@Nullable Object> row = Arrays.asList(new Object[SCHEMA.fields().size()]);
      row.set(1, even);
      row.set(3, "k" + even % 10);
      rows.add(row);
    }
    return rows;
  }

  private static Map<String, String> anyLayout(Random random) {
    Map<String, String> properties = new HashMap<>();
    properties.put("write.parquet.page-row-limit", String.valueOf(5 + random.nextInt(100)));
    properties.put("write.parquet.row-group-size-bytes", String.valueOf(200 << random.nextInt(9)));
    for (Field field : SCHEMA.fields()) {
      properties.put(
          "write.parquet.bloom-filter-enabled.column." + field.name(),
          String.valueOf(random.nextBoolean()));
    }
    return properties;
  }

  private List<List<@Nullable Object>> read(
      ContentFile file, Field shown, Expression filter, BitSet deleted) {
    Schema projection = Schema.of(shown, MetadataColumns.POSITION);
    Deletes deletes =
        new Deletes(
            (start, count) ->
                Arrays.copyOf(
                    deleted.get((int) start, (int) start + count).toLongArray(), count / 64 + 1),
            List.of());
    return Batches.rowsOf(
        projection,
        new DataFileReader(projection, new FieldHistory(List.of(SCHEMA)), counters)
            .open(FileRequest.whole(Storage.local(), file, NameMapping.EMPTY), filter, deletes));
  }

  private static ContentFile write(
      Path folder, List<List<@Nullable Object>> rows, Map<String, String> properties) {
    TableMetadata table =
        Tables.of(2, folder.toString(), SCHEMA, PartitionSpec.UNPARTITIONED, properties);
    return Batches.write(table, rows);
  }
}
