package dev.tarn.it.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableDefinitionTest {
  private final Lake lake = Lake.create();

  @Test
  void showCreateTableGivesAStatementThatMakesTheSameTable() {
    lake.run(
        """
        CREATE TABLE t (id INT NOT NULL, `a b` VARCHAR(3) DEFAULT 'x' COMMENT 'note', at TIMESTAMP, CONSTRAINT positive CHECK (id > 0))
        PARTITIONED BY (truncate(2, `a b`), hour(at), bucket(3, id)) COMMENT 'whole'\
        """,
        "ALTER TABLE t WRITE ORDERED BY `a b` DESC, day(at)",
        "ALTER TABLE t SET IDENTIFIER FIELDS id");
    String statement = lake.value("SHOW CREATE TABLE t").replaceAll("LOCATION .*\n", "");
    lake.run("DROP TABLE t", statement);
    assertThat(lake.value("SHOW CREATE TABLE t").replaceAll("LOCATION .*\n", ""))
        .isEqualTo(statement)
        .contains(
            "VARCHAR(3) DEFAULT 'x'", "CHECK (id > 0)", "hours(at)", "DESC NULLS LAST", "[id]");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void icebergOpensATableWithDefaultsOfEveryKind(int formatVersion) {
    lake.run(
        """
        CREATE TABLE t (
          id INT, a DOUBLE DEFAULT CAST('NaN' AS DOUBLE), b FLOAT DEFAULT 1.5, c BINARY DEFAULT X'41',
          d DATE DEFAULT '2030-01-02', e TIMESTAMP DEFAULT '2030-01-02 03:04:00', f TIMESTAMP_NTZ DEFAULT '1969-01-02',
          g DECIMAL(9, 8) DEFAULT 0.00000001, h ARRAY<INT> DEFAULT array(1), i BOOLEAN DEFAULT true)
        TBLPROPERTIES ('format-version' = '%d')\
        """
            .formatted(formatVersion),
        "INSERT INTO t (id) VALUES (1)");
    assertThat(lake.iceberg().rows("SELECT * FROM t"))
        .isEqualTo(lake.rows("SELECT * FROM t"))
        .singleElement()
        .asString()
        .startsWith("1 | NaN | 1.5 | A | 2030-01-02 | 2030-01-02 03:04:00 | 1969-01-02 00:00:00")
        .endsWith("[1] | true");
  }

  @Test
  void catalogOptionsGiveNewTablesTheirProperties() {
    Lake configured =
        Lake.create(
            Map.of(
                "table-default.format-version",
                "3",
                "table-default.team",
                "a",
                "table-override.tier",
                "gold"));
    configured.run("CREATE TABLE t (v VARIANT) TBLPROPERTIES ('team' = 'b', 'tier' = 'tin')");
    assertThat(configured.rows("SHOW TBLPROPERTIES t"))
        .contains("format-version | 3", "team | b", "tier | gold");
  }

  @Test
  void aDataFrameFollowsItsTableUnlessItNamesASnapshot() {
    lake.run("CREATE TABLE t AS SELECT 1 AS was", "ALTER TABLE t CREATE TAG first");
    Dataset<Row> current = lake.spark().table("t");
    lake.newSession(Engine.TARN).run("INSERT INTO t VALUES (2)");
    assertThat(current.count()).isEqualTo(2);
    lake.run("ALTER TABLE t RENAME COLUMN was TO now");
    lake.spark()
        .range(3, 4)
        .selectExpr("int(id) AS now")
        .write()
        .format("tarn")
        .mode("append")
        .save("t");
    assertThat(lake.spark().read().format("tarn").load("t").select("now").count()).isEqualTo(3);
    assertThat(
            lake.spark()
                .read()
                .format("tarn")
                .option("tag", "first")
                .load("t")
                .select("was")
                .count())
        .isOne();
    assertThat(lake.spark().read().option("tag", "first").table("t").select("was").count()).isOne();
  }

  @Test
  void aColumnThatSparkCannotHoldFailsOnlyTheQueriesThatSelectIt() throws NoSuchTableException {
    lake.run("CREATE TABLE t AS SELECT 1 AS id");
    load("t")
        .handle()
        .commit(
            attempt -> {
              SchemaUpdate update = new SchemaUpdate(attempt.base());
              update.add(List.of(), Field.optional(0, "opens", Primitive.TIME));
              return update.changes();
            });
    assertThat(lake.rows("SELECT id FROM t")).containsExactly("1");
    assertThatThrownBy(() -> lake.rows("SELECT * FROM t"))
        .hasMessageContaining("'opens' has type time");
    assertThatThrownBy(() -> lake.rows("SELECT id FROM t WHERE opens > 0"))
        .hasMessageContaining("'opens' has type time");
  }

  @Test
  void pendingColumnsAreNotCommittedOverSomeoneElses() throws NoSuchTableException {
    lake.run("CREATE TABLE t (id INT)");
    TableHandle table = load("t").handle();
    SchemaUpdate update = new SchemaUpdate(table.metadata());
    update.add(List.of(), Field.optional(0, "mine", Primitive.INT));
    TableHandle evolving = table.withPending(update.changes());
    lake.run("ALTER TABLE t ADD COLUMN theirs STRING");
    assertThatThrownBy(() -> evolving.commit(attempt -> List.of()))
        .hasMessageContaining("Run it again");
  }

  @Test
  void rowsThatWereWrittenBeforeAConstraintWasAddedAreNotCommittedAfterIt()
      throws NoSuchTableException {
    lake.run("CREATE TABLE t (id INT)");
    TableHandle table = load("t").handle();
    ContentFile file =
        ContentFile.builder(FileContent.DATA, "unchecked.parquet", 0, PartitionTuple.EMPTY)
            .recordCount(1)
            .sizeBytes(1)
            .build();
    lake.run("ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)");
    assertThatThrownBy(
            () ->
                table.commit(
                    FileChange.builder(FileChange.Intent.APPEND).add(List.of(file)).build()))
        .hasMessageContaining("CHECK (id > 0)");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void icebergAndTarnEvolveOneTableInTurn(int formatVersion) {
    lake.run(
        "CREATE TABLE t (id INT, kind STRING, at DATE) PARTITIONED BY (kind) TBLPROPERTIES ('format-version' = '%d')"
            .formatted(formatVersion),
        "INSERT INTO t VALUES (1, 'a', DATE '2030-01-01')",
        "ALTER TABLE t REPLACE PARTITION FIELD kind WITH year(at)",
        "ALTER TABLE t ALTER COLUMN id TYPE BIGINT",
        "ALTER TABLE t WRITE ORDERED BY kind");
    lake.iceberg()
        .run(
            "ALTER TABLE t ADD PARTITION FIELD bucket(2, id)",
            "ALTER TABLE t RENAME COLUMN kind TO sort",
            "INSERT INTO t VALUES (2, 'b', NULL)");
    assertThat(lake.rows("SELECT id, sort, _spec_id FROM t ORDER BY id"))
        .containsExactly("1 | a | 0", "2 | b | 2");
    lake.run("REPLACE TABLE t PARTITIONED BY (id) AS SELECT sort AS id FROM t");
    assertThat(lake.iceberg().rows("SELECT * FROM t WHERE id = 'b'")).containsExactly("b");
  }

  private TarnTable load(String name) throws NoSuchTableException {
    TableCatalog catalog =
        (TableCatalog) lake.spark().sessionState().catalogManager().catalog(Lake.CATALOG);
    return (TarnTable) catalog.loadTable(Identifier.of(new String[] {lake.namespace()}, name));
  }
}
