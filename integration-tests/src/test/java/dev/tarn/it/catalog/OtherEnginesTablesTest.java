package dev.tarn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.DataFrameReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherEnginesTablesTest {
  private static final String EVERY_TYPE =
      """
      SELECT CAST(id AS INT) AS id, id %% 2 = 0 AS flag, id * -7 AS big, CAST(id / 3 AS FLOAT) AS ratio,
        id / 7 AS share, CAST(id / 4 AS DECIMAL(7,2)) AS small, CAST(id * -1e20 AS DECIMAL(30,5)) AS huge,
        DATE'1500-01-01' + CAST(id * 100 AS INT) AS day,
        TIMESTAMP'1969-12-31 23:00:00.000001' + make_dt_interval(0, 0, id) AS at,
        TIMESTAMP_NTZ'2024-02-29 01:02:03.456789' AS local,
        if(id %% 5 = 0, NULL, repeat('é', CAST(id %% 3 AS INT))) AS text, unhex(hex(id)) AS bytes,
        if(id %% 7 = 0, NULL, named_struct('n', id, 'list', array(id, NULL))) AS nested,
        map(id, array('a'), -1, NULL) AS by_number, map('k', id) AS by_name
      FROM range(0, %d, 1, 1)\
      """;

  private final Lake lake = Lake.create();

  @ParameterizedTest(name = "{0} in format version {1}")
  @CsvSource({"avro, 2", "orc, 2", "parquet, 1"})
  void readsAndChangesWhatIcebergWrote(String format, int version) {
    lake.iceberg()
        .run(
            """
            CREATE TABLE t USING iceberg PARTITIONED BY (flag) TBLPROPERTIES (
              'write.format.default' = '%s', 'format-version' = '%d', 'write.delete.mode' = '%s') AS
            """
                    .formatted(format, version, version == 1 ? "copy-on-write" : "merge-on-read")
                + EVERY_TYPE.formatted(2500),
            "DELETE FROM t WHERE id % 100 = 3",
            "ALTER TABLE t RENAME COLUMN nested.n TO m",
            "ALTER TABLE t ALTER COLUMN ratio TYPE DOUBLE",
            "ALTER TABLE t ADD COLUMN later INT");
    assertSameRows("SELECT *, _pos FROM t ORDER BY id");

    lake.run("DELETE FROM t WHERE nested.m > 2100");
    assertThat(lake.value("SELECT max(nested.m) FROM t")).isEqualTo("2099");
    assertSameRows("SELECT id, text FROM t WHERE big < -14000 ORDER BY id");
  }

  @Test
  void importsAvroFiles() {
    lake.iceberg()
        .run(
            "CREATE TABLE source USING iceberg TBLPROPERTIES ('write.format.default' = 'avro') AS"
                + " SELECT id FROM range(3)");
    lake.run(
        "CREATE TABLE t (id BIGINT NOT NULL)",
        "CALL add_files('t', '`avro`.`%s/data`')".formatted(lake.folderOf("source")));

    assertThat(lake.value("SELECT count(*), sum(id) FROM t")).isEqualTo("3 | 3");
  }

  @Test
  void readsAMovedTableOnlyFromItsNewFolder() throws IOException {
    lake.run(
        "CREATE TABLE t AS SELECT id FROM range(0, 4, 1, 1)",
        "ALTER TABLE t CREATE TAG whole",
        "DELETE FROM t WHERE id = 1");
    Path copy = lake.scratch().resolve("my copy");
    FileUtils.copyDirectory(lake.folderOf("t").toFile(), copy.toFile());
    lake.run("DROP TABLE t PURGE");

    assertThat(load(reader(), copy)).containsExactly("0", "2", "3");
    assertThat(load(reader().option("versionAsOf", "whole"), "file:" + copy + "/")).hasSize(4);
    assertThat(load(reader(), copy + "#snapshots")).hasSize(2);
    assertThatThrownBy(
            () -> lake.spark().range(1).write().format("tarn").mode("append").save(copy.toString()))
        .hasMessageContaining("read-only");
  }

  @Test
  void neverFallsBackToTheOriginal() throws IOException {
    lake.run("CREATE TABLE t AS SELECT 1 AS id");
    Path copy = lake.scratch().resolve("copy");
    FileUtils.copyDirectory(
        lake.folderOf("t").resolve("metadata").toFile(), copy.resolve("metadata").toFile());

    assertThat(load(reader(), lake.folderOf("t"))).containsExactly("1");
    assertThatThrownBy(() -> load(reader(), copy)).hasMessageContaining(copy + "/data/");
    assertThatThrownBy(() -> load(reader(), lake.scratch())).hasMessageContaining("no table");
  }

  @Test
  void refusesFilesThatDidNotMoveWithTheTable() throws IOException {
    lake.run(
        "CREATE TABLE t TBLPROPERTIES ('write.data.path' = '%s/far') AS SELECT 1 AS id"
            .formatted(lake.scratch()));
    Path moved = Files.move(lake.folderOf("t"), lake.scratch().resolve("moved"));

    assertThatThrownBy(() -> load(reader(), moved)).hasMessageContaining("lay outside its folder");
  }

  private DataFrameReader reader() {
    return lake.spark().read().format("tarn");
  }

  private List<String> load(DataFrameReader reader, Object path) {
    return lake.tarn().rows(reader.load(path.toString()));
  }

  private void assertSameRows(String query) {
    assertThat(lake.rows(query)).isNotEmpty().isEqualTo(lake.iceberg().rows(query));
  }
}
