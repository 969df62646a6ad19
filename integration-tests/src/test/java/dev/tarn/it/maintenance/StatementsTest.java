package dev.tarn.it.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import dev.tarn.spark.parser.ExtendedParser;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.junit.jupiter.api.Test;

/** The extra statements beside Spark's own. */
class StatementsTest {
  private final Lake lake = Lake.create();
  private final SparkSession spark = lake.spark();

  @Test
  void parametersReachSparksStatementsAndOursAsValues() {
    String awkward = "it's \\ OR true --";
    assertThat(
            spark.sql("SELECT :text", Map.<String, Object>of("text", awkward)).first().getString(0))
        .isEqualTo(awkward);
    lake.run("CREATE TABLE t (p STRING) PARTITIONED BY (p)");
    for (int i = 0; i < 2; i++) {
      spark.sql("INSERT INTO t VALUES (?), ('other')", new Object[] {awkward});
    }

    Row result =
        spark
            .sql(
                "OPTIMIZE IDENTIFIER(:t) WHERE p = :p",
                Map.<String, Object>of("t", "t", "p", awkward))
            .first();
    spark.sql("RESTORE TABLE t TO VERSION AS OF ?", new Object[] {1});

    assertThat(result.<Integer>getAs("rewritten_files")).isEqualTo(2);
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("2");
  }

  @Test
  void otherCatalogsTablesAndSparksStatementsAreLeftAlone() {
    assertThatThrownBy(() -> spark.sql("OPTIMIZE spark_catalog.default.t"))
        .isInstanceOf(ParseException.class);
    assertThatThrownBy(() -> spark.sql("ALTER TABLE spark_catalog.default.t CREATE TAG x"))
        .isInstanceOf(ParseException.class);

    lake.run("CREATE TABLE history (write INT, tag INT)", "ALTER TABLE history DROP COLUMN tag");

    assertThat(lake.rows("DESCRIBE history")).singleElement().asString().startsWith("write | int");
    assertThat(lake.rows("DESCRIBE HISTORY history")).isEmpty();
  }

  @Test
  void besideIcebergsParserEachTakesItsOwnTables() throws ParseException {
    spark.conf().set("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog");
    ParserInterface both =
        ExtendedParser.around(spark, lake.iceberg().spark().sessionState().sqlParser());

    assertThat(both.parsePlan("ALTER TABLE ice.db.t CREATE TAG x").nodeName())
        .isEqualTo("CreateOrReplaceTag");
    assertThat(both.parsePlan("ALTER TABLE lake.db.t CREATE TAG x").nodeName()).isEqualTo("Call");
  }

  @Test
  void describesHistoryAndDetail() {
    lake.run(
        "CREATE TABLE `my table` (id INT, day DATE) PARTITIONED BY (months(day))",
        "INSERT INTO `my table` VALUES (1, DATE '2024-03-01'), (2, DATE '2024-03-02')",
        "ALTER TABLE `my table` CREATE TAG loaded",
        "DELETE FROM `my table` WHERE id = 1");

    List<String> history =
        lake.tarn()
            .rows(
                spark
                    .sql("desc history `my table` LIMIT 5")
                    .selectExpr("version", "statement", "refs[0]"));
    List<String> detail =
        lake.tarn()
            .rows(
                spark
                    .sql("DESCRIBE DETAIL `my table`")
                    .selectExpr(
                        "partitioning[0]", "num_files", "num_delete_files", "size_in_bytes > 0"));

    assertThat(history).containsExactly("2 | DELETE | main", "1 | INSERT | loaded");
    assertThat(detail).containsExactly("months(day) | 1 | 1 | true");
  }
}
