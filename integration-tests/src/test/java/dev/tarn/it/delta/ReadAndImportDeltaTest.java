package dev.tarn.it.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Engine;
import dev.tarn.it.Lake;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Test;

/** Tarn reads and imports what Delta's connector wrote, and Iceberg reads the import. */
class ReadAndImportDeltaTest {
  private final Lake lake = Lake.create();
  private final Path folder = lake.scratch().resolve("delta table");
  private final String inPlace = "lake.delta.`" + folder + "`";

  @Test
  void followsDeletionVectorsPartitionsAndWidening() {
    delta(
        """
        CREATE TABLE $t USING delta PARTITIONED BY (kind) TBLPROPERTIES (
          'delta.enableDeletionVectors' = 'true', 'delta.enableTypeWidening' = 'true')
        AS SELECT int(id) AS id, int(id) AS n, IF(id < 10, 'a/b c', NULL) AS kind,
          timestamp_micros(id * 1001) AS at, concat(repeat('x', 40), id) AS text
        FROM range(0, 20, 1, 1)
        """,
        "DELETE FROM $t WHERE id IN (3, 19)");
    assertThat(importDelta(", history => true")).startsWith("1 | 2 | 0 | Do not VACUUM");
    assertAllAgree();
    assertThat(lake.value("SELECT unix_micros(max(at)) FROM " + inPlace + " VERSION AS OF 0"))
        .isEqualTo("19019");
    assertThat(lake.rows("SELECT id FROM " + inPlace + " WHERE at > timestamp_micros(18010)"))
        .containsExactly("18");
    assertThat(lake.value("SELECT count(*) FROM lake.delta.`" + folder + "@v0`")).isEqualTo("20");
    assertThat(lake.value("SELECT count(*) FROM `t@v1`")).isEqualTo("20");

    delta("DELETE FROM $t WHERE id = 4");
    assertThat(importDelta("")).startsWith("2 | 0 | 0");
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("17");

    delta("ALTER TABLE $t ALTER COLUMN n TYPE DOUBLE");
    assertThat(importDelta("")).startsWith("3 | 0 | 2");
    assertAllAgree();
    assertThat(lake.value("SELECT sum(n) FROM `t@v1`")).isEqualTo("190");

    lake.run("DELETE FROM t WHERE id = 5");
    assertThatThrownBy(() -> importDelta("")).hasMessageContaining("changed since");
    assertThatThrownBy(() -> lake.run("CALL expire_snapshots('t')"))
        .hasMessageContaining("gc.enabled");
  }

  @Test
  void readsMappedColumnsUnderANameAndRefusesWrites() {
    delta(
        """
        CREATE TABLE $t USING delta TBLPROPERTIES ('delta.columnMapping.mode' = 'name')
        AS SELECT 1 AS id, array(named_struct('x', 2)) AS xs
        """,
        "ALTER TABLE $t RENAME COLUMN id TO key");
    lake.run("CREATE TABLE named USING delta LOCATION '" + folder + "'");

    assertThat(lake.rows("SELECT key, xs.x FROM named")).containsExactly("1 | [2]");
    assertThat(lake.rows("SELECT id FROM `named@v0`")).containsExactly("1");
    for (String change :
        List.of(
            "INSERT INTO named VALUES (2, NULL)",
            "DELETE FROM " + inPlace + " WHERE key = 1",
            "ALTER TABLE named ADD COLUMN y INT")) {
      assertThatThrownBy(() -> lake.run(change)).hasMessageContaining("import_delta");
    }

    importDelta(", copy => true");
    lake.run("DROP TABLE named PURGE");
    assertThat(lake.rows("SELECT key FROM " + inPlace)).containsExactly("1");
    FileUtil.fullyDelete(folder.toFile());
    assertThat(lake.iceberg().rows("SELECT * FROM t")).containsExactly("1 | [{2}]");
    assertThatThrownBy(() -> lake.run("SELECT * FROM " + inPlace))
        .hasMessageContaining("_delta_log");
  }

  private void delta(String... statements) {
    DeltaSpark.run(lake, folder, statements);
  }

  private String importDelta(String more) {
    return lake.value("CALL import_delta(source => '%s', table => 't'%s)".formatted(folder, more));
  }

  private void assertAllAgree() {
    List<String> expected = DeltaSpark.rows(lake, folder, "SELECT * FROM $t");
    assertThat(lake.rows("SELECT * FROM " + inPlace)).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.rows("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(lake.newSession(Engine.ICEBERG).rows("SELECT * FROM t"))
        .containsExactlyInAnyOrderElementsOf(expected);
  }
}
