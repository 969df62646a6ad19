package dev.tarn.it.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.storage.Locations;
import dev.tarn.it.Lake;
import dev.tarn.it.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class TableCopyTest {
  @Test
  void aCopyStandsAloneWithItsDeletesAndHistory() throws IOException {
    Lake lake = Lake.create();
    Path source = lake.scratch().resolve("source");
    Path target = lake.scratch().resolve("target");
    String stage = "CALL rewrite_table_path('t', '%s', '%s'".formatted(source, target);
    lake.run(
        "CREATE TABLE t (id INT, p INT) PARTITIONED BY (p) LOCATION '" + source + "'",
        "INSERT INTO t VALUES (1, 1), (2, 1), (3, 2), (4, 2)",
        "DELETE FROM t WHERE id = 1",
        "ALTER TABLE t CREATE TAG early");
    Row first = lake.spark().sql(stage + ")").first();
    copy(first.getString(1));
    lake.run(
        "ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')",
        "INSERT INTO t VALUES (5, 2)",
        "DELETE FROM t WHERE id = 3");
    List<String> rows = lake.rows("SELECT id, _row_id FROM t ORDER BY id");

    Row second = lake.spark().sql(stage + ", '" + first.getString(0) + "')").first();
    assertThat(copy(second.getString(1)))
        .filteredOn(path -> path.endsWith(".parquet") && !path.contains("deletes"))
        .hasSize(1);
    Files.move(source, lake.scratch().resolve("elsewhere"));
    lake.run(
        "CALL register_table('copy', '%s/metadata/%s')".formatted(target, second.getString(0)));

    for (Session engine : List.of(lake.tarn(), lake.iceberg())) {
      assertThat(engine.rows("SELECT id, _row_id FROM copy ORDER BY id"))
          .hasSize(3)
          .isEqualTo(rows);
      assertThat(engine.rows("SELECT id FROM copy VERSION AS OF 'early'"))
          .containsExactlyInAnyOrder("2", "3", "4");
    }
  }

  /** Copies the listed files, and returns their new paths. */
  private static List<String> copy(String fileList) throws IOException {
    List<String[]> pairs =
        Files.readAllLines(Path.of(Locations.path(fileList))).stream()
            .map(line -> line.split(",", -1))
            .toList();
    for (String[] pair : pairs) {
      Path target = Path.of(pair[1]);
      Files.createDirectories(target.getParent());
      Files.copy(Path.of(Locations.path(pair[0])), target, StandardCopyOption.REPLACE_EXISTING);
    }
    return pairs.stream().map(pair -> pair[1]).toList();
  }
}
