package dev.tarn.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class StreamingUpsertTest {
  private static final Map<String, String> UPSERT = Map.of("tarn.upsert", "true");

  private final Lake lake = Lake.create();
  private final FileStream stream = new FileStream(lake);

  @Test
  void takesTheNewestRowOfEachKeyOnce() throws Exception {
    create("id INT NOT NULL, v STRING");
    Map<String, String> options =
        Map.of(
            "tarn.upsert", "true",
            "tarn.upsert.order-by", "v",
            "tarn.upsert.delete-when", "op = 'D'");
    stream.feed("1,b,U", "1,a,I", "2,m,I", "3,a,I", "4,a,I", "4,b,D", "6,a,D", "6,a,I", "7,a,I");
    stream.feed("1,c,U", "2,a,U", "3,b,D", "5,a,", "7,,D");
    stream.run("update", options, rows -> rows);
    assertThat(lake.rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("1 | c", "2 | m", "5 | a", "6 | a", "7 | a");

    lake.run("DELETE FROM t WHERE id = 5");
    stream.forgetThatBatchFinished(1);
    stream.run("update", options, rows -> rows);
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("4");
  }

  @Test
  void refusesNewColumnsUnlessAskedToAddThem() throws Exception {
    create("id INT NOT NULL, v STRING, note STRING DEFAULT 'new'");
    lake.run("INSERT INTO t VALUES (1, 'a', 'kept')");
    stream.feed("1,b,U", "2,c,I");
    assertThatThrownBy(() -> stream.run("append", UPSERT, rows -> rows))
        .hasMessageContaining("+ op STRING");

    stream.run(
        "append",
        Map.of("tarn.upsert", "true", "mergeSchema", "true", "snapshot-property.by", "test"),
        rows -> rows);
    assertThat(lake.rows("SELECT * FROM t ORDER BY id"))
        .containsExactly("1 | b | kept | U", "2 | c | new | I");
    assertThat(lake.rows("SELECT summary['by'] FROM %s.t.snapshots".formatted(lake.namespace())))
        .containsExactlyInAnyOrder("NULL", "test");
  }

  @Test
  void holdsStoredRowsToConstraintsButNotDeletions() throws Exception {
    create("id INT NOT NULL, v STRING NOT NULL, CONSTRAINT short CHECK (length(v) = 1)");
    lake.run("INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    Map<String, String> options =
        Map.of("tarn.upsert", "true", "tarn.upsert.delete-when", "op = 'D'");
    stream.feed("1,,D", "9,long,D");
    stream.feed("2,long,U");
    assertThatThrownBy(() -> stream.run("append", options, rows -> rows))
        .hasMessageContaining("short");
    assertThat(lake.rows("SELECT * FROM t")).containsExactly("2 | b");
  }

  @Test
  void comparesKeysAsTheTableStoresThem() throws Exception {
    create("id DATE NOT NULL, v STRING");
    UnaryOperator<Dataset<Row>> hoursOfOneDay =
        rows -> rows.selectExpr("make_timestamp(2030, 1, 2, id, 0, 0) AS id", "v");
    stream.feed("1,a,", "2,b,");
    stream.feed("3,c,");
    stream.run("append", UPSERT, hoursOfOneDay);
    assertThat(lake.rows("SELECT * FROM t")).containsExactly("2030-01-02 | c");
  }

  @Test
  void padsKeysOfFixedLength() throws Exception {
    create("id CHAR(3) NOT NULL, v STRING");
    stream.feed("1,a,");
    stream.feed("1,b,");
    stream.run("append", UPSERT, rows -> rows.selectExpr("string(id) AS id", "v"));
    assertThat(lake.rows("SELECT v FROM t")).containsExactly("b");
  }

  @Test
  void fitsKeysInsideStructs() throws Exception {
    lake.run(
        """
        CREATE TABLE t (v STRING, k STRUCT<code: CHAR(3) NOT NULL,
          deep: STRUCT<tag: VARCHAR(2) NOT NULL, day: DATE NOT NULL> NOT NULL> NOT NULL)\
        """,
        "ALTER TABLE t SET IDENTIFIER FIELDS k.code, k.deep.tag, k.deep.day");
    String spelledAnewInEachRow =
        """
        named_struct('code', 'x' || space(id), 'deep',
          named_struct('tag', 'y' || space(id), 'day', make_timestamp(2030, 1, 2, id, 0, 0))) AS k\
        """;
    stream.feed("1,a,", "3,b,");
    stream.feed("4,c,");
    stream.run("append", UPSERT, rows -> rows.selectExpr("v", spelledAnewInEachRow));
    assertThat(lake.rows("SELECT v FROM t")).containsExactly("c");
  }

  @Test
  void matchesUuidKeysInEitherCase() throws Exception {
    lake.run("CREATE TABLE t (v STRING)");
    Spark3Util.loadIcebergTable(lake.iceberg().spark(), "t")
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("id", Types.UUIDType.get())
        .setIdentifierFields("id")
        .commit();
    stream.feed("1,a,");
    stream.feed("1,b,");
    String key = "'123E4567-E89B-12D3-A456-426614174000' AS id";
    stream.run("append", UPSERT, rows -> rows.selectExpr("v", key));
    assertThat(lake.rows("SELECT v FROM t")).containsExactly("b");
  }

  @Test
  void copiesATableThroughItsFeed() throws Exception {
    create("id INT NOT NULL, v STRING");
    lake.run(
        "CREATE TABLE origin (id INT, v STRING) TBLPROPERTIES ('write.update.mode' ="
            + " 'copy-on-write')",
        "INSERT INTO origin VALUES (1, 'a'), (2, 'b'), (3, 'c')",
        "UPDATE origin SET v = 'B' WHERE id = 2",
        "DELETE FROM origin WHERE id = 3");
    lake.spark()
        .readStream()
        .option("start-timestamp", 0)
        .table("%s.%s.origin.changes".formatted(Lake.CATALOG, lake.namespace()))
        .writeStream()
        .options(UPSERT)
        .option("tarn.upsert.delete-when", "_change_type = 'DELETE'")
        .option("checkpointLocation", stream.checkpoint().toString())
        .trigger(Trigger.AvailableNow())
        .toTable("t")
        .awaitTermination();
    assertThat(lake.rows("SELECT * FROM t ORDER BY id")).containsExactly("1 | a", "2 | B");
  }

  private void create(String columns) {
    lake.run("CREATE TABLE t (" + columns + ")", "ALTER TABLE t SET IDENTIFIER FIELDS id");
  }
}
