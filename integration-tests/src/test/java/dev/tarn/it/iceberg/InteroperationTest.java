package dev.tarn.it.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import dev.tarn.it.Session;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each engine reads and changes what the other wrote. */
class InteroperationTest {
  private static final String EVERY_TYPE =
      """
      SELECT id, IF(id % 5 = 0, NULL, id % 2 = 0) AS flag, CAST(id * 7919 AS INT) AS small,
        CAST(id / 7 AS FLOAT) AS single, IF(id = 3, double('NaN'), id / 3) AS twice,
        CAST(id / -8 AS DECIMAL(9, 3)) AS d9, CAST(id * 1e9 AS DECIMAL(18, 2)) AS d18,
        CAST(concat('-', id, '123456789012345678901.5') AS DECIMAL(38, 10)) AS d38,
        IF(id % 7 = 0, NULL, concat('é😀', id % 11)) AS text, unhex(md5(string(id))) AS bytes,
        date_add(DATE '1969-12-01', int(id)) AS day, timestamp_micros(id * 999999937 - 5) AS at,
        CAST(timestamp_micros(-id * 86400001) AS TIMESTAMP_NTZ) AS local,
        IF(id % 4 = 0, NULL, named_struct('a', id, 'b', named_struct('c', nullif(id, 5)))) AS nest,
        IF(id % 3 = 0, array(), array(array(id, NULL), NULL)) AS lists,
        IF(id % 6 = 0, NULL, map(string(id), named_struct('v', nullif(id, 7)))) AS pairs,
        parse_json(concat('{"n":', id, ',"s":["x",null]}')) AS anything
      FROM range(300)\
      """;

  @ParameterizedTest
  @EnumSource(Engine.class)
  void everyTypeCrossesOver(Engine writer) {
    Lake lake = Lake.create();
    lake.session(writer)
        .run(
            """
            CREATE TABLE t USING iceberg PARTITIONED BY (flag, years(day), bucket(2, text))
            TBLPROPERTIES ('format-version' = '3') AS
            """
                + EVERY_TYPE);
    assertBothRead(lake, lake.rows(EVERY_TYPE));

    // Copy-on-write, so that the other engine writes every type too.
    lake.session(other(writer))
        .run(
            "ALTER TABLE t SET TBLPROPERTIES ('write.delete.mode' = 'copy-on-write')",
            "DELETE FROM t WHERE id % 9 = 1");
    assertBothRead(lake, lake.rows(EVERY_TYPE + " WHERE id % 9 <> 1"));
  }

  @ParameterizedTest(name = "{0} first, version {1}, {2}, {3} catalog")
  @CsvSource({
    "TARN,    1, copy-on-write, hadoop",
    "TARN,    2, merge-on-read, embedded",
    "ICEBERG, 2, merge-on-read, hadoop",
    "TARN,    3, merge-on-read, hadoop",
    "ICEBERG, 3, merge-on-read, embedded"
  })
  void changesAlternate(Engine creator, int version, String mode, String catalog) {
    Lake lake = catalog.equals("hadoop") ? Lake.hadoop() : Lake.create();
    Session first = lake.session(creator);
    Session second = lake.session(other(creator));
    first.run(
        """
        CREATE TABLE t (id INT, part INT, note STRING) USING iceberg PARTITIONED BY (part)
        TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = '%s',
          'write.update.mode' = '%2$s', 'write.merge.mode' = '%2$s')\
        """
            .formatted(version, mode),
        "INSERT INTO t SELECT id, id % 2, 'old' FROM range(0, 8, 1, 1)",
        "DELETE FROM t WHERE id IN (0, 1)");
    second.run("UPDATE t SET note = 'updated' WHERE id IN (1, 2)", "DELETE FROM t WHERE id = 3");
    first.run(
        """
        MERGE INTO t USING (SELECT * FROM VALUES (3, 1, 'back'), (4, 1, 'moved') v(id, part, note)) s
        ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *\
        """);
    List<String> expected =
        List.of(
            "2 | 0 | updated",
            "3 | 1 | back",
            "4 | 1 | moved",
            "5 | 1 | old",
            "6 | 0 | old",
            "7 | 1 | old");
    assertBothRead(lake, expected);
    if (version == 3) {
      String lineage = "SELECT id, _row_id, _last_updated_sequence_number FROM t ORDER BY id";
      assertThat(first.rows(lineage)).isEqualTo(second.rows(lineage));
    }
  }

  @Test
  void icebergMaintainsTableWhosePartitionFieldCameBackUnderAnotherName() {
    Lake lake = Lake.hadoop();
    lake.run(
        "CREATE TABLE t (id INT) PARTITIONED BY (truncate(10, id))",
        "INSERT INTO t VALUES (1), (2)",
        "DELETE FROM t WHERE id = 1",
        "ALTER TABLE t DROP PARTITION FIELD truncate(10, id)",
        "ALTER TABLE t ADD PARTITION FIELD truncate(10, id) AS tens");
    lake.iceberg()
        .run("CALL system.rewrite_position_delete_files('t', map('rewrite-all', 'true'))");
    assertBothRead(lake, List.of("2"));
  }

  @Test
  void compactsFileOfOlderSpecWhoseRowsIcebergAllDeleted() {
    Lake lake = Lake.hadoop();
    lake.run(
        "CREATE TABLE t (id INT, part INT)",
        "INSERT INTO t VALUES (1, 1), (2, 2)",
        "ALTER TABLE t ADD PARTITION FIELD part");
    lake.iceberg().run("DELETE FROM t WHERE id % 5 > 0");
    String files = "SELECT count(*) FROM " + lake.namespace() + ".t.files";
    assertThat(lake.value(files)).isEqualTo("2");
    lake.run("CALL optimize('t')");
    assertThat(lake.value(files)).isEqualTo("0");
  }

  private static void assertBothRead(Lake lake, List<String> expected) {
    for (Engine reader : Engine.values()) {
      assertThat(lake.session(reader).rows("SELECT * FROM t"))
          .as("read by %s", reader)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  private static Engine other(Engine engine) {
    return engine == Engine.TARN ? Engine.ICEBERG : Engine.TARN;
  }
}
