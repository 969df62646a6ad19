package dev.tarn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import org.junit.jupiter.api.Test;

class MigrateTest {
  private final Lake lake = Lake.create();

  @Test
  void replacesATableAndKeepsItsFilesWhenTheBackupGoes() {
    lake.spark().conf().set("spark.sql.catalog.spark_catalog", "dev.tarn.spark.TarnSessionCatalog");
    lake.spark()
        .conf()
        .set("spark.sql.catalog.spark_catalog.warehouse", lake.warehouse().toString());
    String table = lake.namespace() + ".sales";
    lake.run(
        "USE spark_catalog.default",
        "CREATE NAMESPACE " + lake.namespace(),
        "CREATE TABLE %s USING parquet PARTITIONED BY (year) AS SELECT id, 2020 + id AS year FROM range(3)"
            .formatted(table));

    assertThatThrownBy(
            () -> lake.run("CALL migrate('%s', map('format-version', '9'))".formatted(table)))
        .hasMessageContaining("format-version");
    assertThat(lake.value("SELECT count(*) FROM " + table)).isEqualTo("3");

    assertThat(lake.value("CALL migrate('%s')".formatted(table))).isEqualTo("3");
    lake.run("DELETE FROM %s WHERE id = 1".formatted(table));
    assertThat(lake.value("SELECT count(*) FROM %s_backup_".formatted(table))).isEqualTo("3");

    lake.run("DROP TABLE %s_backup_".formatted(table));
    assertThat(lake.rows("SELECT * FROM " + table))
        .containsExactlyInAnyOrder("0 | 2020", "2 | 2022");
  }
}
