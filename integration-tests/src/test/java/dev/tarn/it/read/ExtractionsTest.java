package dev.tarn.it.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import dev.tarn.it.Session;
import java.util.List;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parts of nested values and variants, taken from batches, are what Spark finds row by row. */
class ExtractionsTest {
  private static final Lake LAKE = Lake.create();
  private static final Session BATCHED = LAKE.newSession(Engine.TARN);
  private static final Session BY_SPARK = LAKE.newSession(Engine.TARN);

  @BeforeAll
  static void load() {
    BATCHED.run("SET spark.tarn.earlyConditions.minRows = 0");
    BY_SPARK.run(
        "SET spark.tarn.planTuning.enabled = false",
        "SET spark.tarn.batchAggregates.enabled = false",
        "SET spark.tarn.batchRows.enabled = false");
    LAKE.run(
        """
        CREATE TABLE t TBLPROPERTIES ('format-version' = '3', 'write.parquet.page-row-limit' = '200')
        AS SELECT id, nullif(concat('Name', id % 5), 'Name3') AS name,
          cast(array(X'C3', X'E282AC41', X'F0', X'', NULL, repeat('é', 9))[id % 6] AS STRING) AS odd,
          if(id % 7 = 0, NULL, transform(array_repeat(id, int(id % 4)), (x, n) ->
            nullif(struct(x + n AS sku, string(n) AS label), struct(5L, '0')))) AS items,
          if(id % 11 = 0, NULL, map('a', string(id), string(id % 3), NULL)) AS tags,
          map(int(id % 3), array(id)) AS lists,
          parse_json(format_string(array('{"x":%s}', '{"a":[1,{"x":%s}],"x":7}', '[%s]', '%s',
            '{"y":1,"x":%s,"é":2}')[id % 5], array('null', 'true', '-5', '300', '70000',
            '5000000000', '0.1', '-123456789.123', '1234567890.12345678', '1e300', '"12"', '"é"',
            '""', concat('"', repeat('long', 90), '"'), '{"x":1}', '[]', 'false')[id % 17])) AS v
        FROM range(0, 1000, 1, 2)\
        """,
        "INSERT INTO t (id) VALUES (-1)", "DELETE FROM t WHERE id % 10 = 9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "try_variant_get(v, '$.x', 'boolean'), try_variant_get(v, '$.x', 'int')",
        "try_variant_get(v, '$.a[1].x', 'long'), try_variant_get(v, '$.x', 'double')",
        "variant_get(v, '$.x', 'string'), try_cast(v:['é'] AS INT)",
        "variant_get(v, '$', 'string'), try_variant_get(v, '$[0]', 'double')",
        "get(items, 1).sku, try_element_at(items, -1).label",
        "try_element_at(items, 9).label, size(items)",
        "tags['a'], element_at(tags, '1')",
        "length(odd), lists[1][0]"
      })
  void givesSparksValues(String twoColumns) {
    String rows = "SELECT id, %s FROM t".formatted(twoColumns);
    check(rows, "BatchRows");
    check(
        "SELECT min(a), max(a), count(a), min(b), max(b), count(b) FROM (%s) r(id, a, b)"
            .formatted(rows),
        "BatchAggregate");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lower(name) = 'name1'",
        "coalesce(upper(name), 'none') = 'none'",
        "id % 50 = 1 AND name RLIKE '[12]'",
        "tags['a'] LIKE '%77' OR size(items) = 3",
        "try_variant_get(v, '$.x', 'int') > 7",
        "CASE WHEN id % 85 = 70 THEN v:x::int = -5 ELSE id = 3 END",
        "1 / (id % 10 - 9) = -1"
      })
  void conditionsAreTriedInTheScan(String condition) {
    Dataset<Row> rows = BATCHED.spark().sql("SELECT id, odd FROM t WHERE " + condition);
    assertThat(sorted(rows))
        .isNotEmpty()
        .isEqualTo(sorted(BY_SPARK.spark().sql("SELECT id, odd FROM t WHERE " + condition)));
    assertThat(rows.queryExecution().executedPlan().toString()).contains("TarnScan(filter: ");
  }

  @Test
  void theScanGivesOnlyTheRowsThatPass() {
    Dataset<Row> rows = BATCHED.spark().sql("SELECT * FROM t WHERE v:x::string = 'é'");
    int found = rows.collectAsList().size();

    SparkPlan scan = rows.queryExecution().executedPlan().collectLeaves().head();
    assertThat(scan.longMetric("numOutputRows").value()).isPositive().isEqualTo(found);
  }

  @Test
  void aUsersFunctionSeesEachRowOnce() {
    Dataset<Row> rows = BATCHED.spark().table("t").select("id", "name");
    LongAccumulator calls = BATCHED.spark().sparkContext().longAccumulator();
    FilterFunction<Row> everyFourthCall =
        row -> {
          calls.add(1);
          return calls.value() % 4 == 0;
        };

    assertThat(rows.filter(everyFourthCall).collectAsList()).hasSizeBetween(220, 225);
    assertThat(calls.value()).isEqualTo(901);
  }

  @Test
  void findsTheValuesOfUuidKeys() throws Exception {
    String key = "'123e4567-e89b-12d3-a456-426614174000'";
    LAKE.run("CREATE TABLE keyed (id INT) TBLPROPERTIES ('format-version' = '3')");
    Spark3Util.loadIcebergTable(LAKE.iceberg().spark(), "keyed")
        .updateSchema()
        .addColumn(
            "m", Types.MapType.ofOptional(1, 2, Types.UUIDType.get(), Types.VariantType.get()))
        .commit();
    LAKE.run("INSERT INTO keyed VALUES (1, map(%s, parse_json('[7]')))".formatted(key));

    String query = "SELECT id FROM keyed WHERE variant_get(m[%s], '$[0]', 'int') = 7";
    assertThat(BATCHED.rows(query.formatted(key))).containsExactly("1");
  }

  @Test
  void aLargeValueIsNotCopiedForTheRowsThatLackItsKey() {
    LAKE.run(
        """
        CREATE TABLE skewed AS
        SELECT if(id = 0, map(1, array_repeat(true, 9000000)), map()) AS m FROM range(0, 256, 1, 1)\
        """);

    Dataset<Row> rows = BATCHED.spark().sql("SELECT count(m[1][0]) FROM skewed");
    assertThat(sorted(rows)).containsExactly("[1]");
    assertThat(rows.queryExecution().executedPlan().toString()).contains("BatchAggregate");
  }

  @Test
  void aGuardedSequenceIsNotMadeForAHugeNumber() {
    LAKE.run("CREATE TABLE sizes AS SELECT * FROM VALUES (5L), (2000000000L) v(n)");

    assertThat(BATCHED.rows("SELECT n FROM sizes WHERE abs(n) < 9 AND size(sequence(1, n)) > 3"))
        .containsExactly("5");
  }

  @Test
  void aGuardedPatternIsNotFailedByLongText() {
    LAKE.run("CREATE TABLE texts AS SELECT repeat('ab', n) AS s FROM VALUES (1), (100000) v(n)");

    assertThat(BATCHED.rows("SELECT s FROM texts WHERE length(s) < 9 AND s RLIKE '^(a|bb?)*$'"))
        .containsExactly("ab");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT sum(v:x::int) FROM t               | INVALID_VARIANT_CAST
          SELECT v:x::int FROM t                    | INVALID_VARIANT_CAST
          SELECT id FROM t WHERE v:x::int = 1234    | INVALID_VARIANT_CAST
          SELECT count(items[2]) FROM t             | INVALID_ARRAY_INDEX
          SELECT element_at(items, 3) FROM t        | INVALID_ARRAY_INDEX_IN_ELEMENT_AT
          """)
  void failsAsSparkDoes(String query, String condition) {
    assertThatThrownBy(() -> BATCHED.rows(query)).hasMessageContaining("[" + condition + "]");
  }

  private static void check(String query, String operator) {
    Dataset<Row> rows = BATCHED.spark().sql(query);
    assertThat(sorted(rows)).isEqualTo(sorted(BY_SPARK.spark().sql(query)));
    assertThat(rows.queryExecution().executedPlan().toString()).contains(operator);
  }

  private static List<String> sorted(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(Row::toString).sorted().toList();
  }
}
