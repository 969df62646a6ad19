package dev.tarn.it.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** What a read makes of a Delta log's versions and statistics. */
class ReadInPlaceTest {
  private final Lake lake = Lake.create();
  private final Path folder = lake.scratch().resolve("d");
  private final String table = "lake.delta.`" + folder + "`";
  private final HandWrittenLog log = new HandWrittenLog(lake, folder);

  @Test
  void seesEveryLaterCommitAndANewTableInTheFolder() throws IOException {
    log.columns("id INT").add("a", "SELECT 1 AS id", "").commit();
    Dataset<Row> earlier = lake.spark().table(table);
    assertThat(lake.rows("SELECT * FROM " + table)).containsExactly("1");

    log.add("b", "SELECT 2 AS id", "").commit();
    assertThat(lake.tarn().rows(earlier.where("id > 0"))).containsExactlyInAnyOrder("1", "2");

    for (int skipped = 0; skipped < 12; skipped++) {
      log.commit();
    }
    log.add("c", "SELECT 3 AS id", "").commit();
    assertThat(lake.value("SELECT sum(id) FROM " + table)).isEqualTo("6");
    assertThatThrownBy(() -> lake.run("SELECT * FROM " + table + " VERSION AS OF 15"))
        .hasMessageContainingAll("no version 15", "0 to 14");

    FileUtil.fullyDelete(folder.toFile());
    new HandWrittenLog(lake, folder).columns("id INT").add("other", "SELECT 9 AS id", "").commit();
    assertThat(lake.rows("SELECT * FROM " + table)).containsExactly("9");
    assertThat(lake.rows("SELECT * FROM " + table + " VERSION AS OF 0")).containsExactly("9");
  }

  @Test
  void travelsToTheLastCommitBeforeAMoment() throws IOException {
    log.columns("id INT").add("a", "SELECT 1 AS id", "").commit();
    log.add("b", "SELECT 2 AS id", "").commit();
    Files.setLastModifiedTime(
        folder.resolve("_delta_log/%020d.json".formatted(0)),
        FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));

    assertThat(lake.rows("SELECT * FROM " + table + " TIMESTAMP AS OF '2021-01-01'"))
        .containsExactly("1");
    assertThatThrownBy(() -> lake.run("SELECT * FROM " + table + " TIMESTAMP AS OF '2019-01-01'"))
        .hasMessageContaining("before the earliest");
    assertThatThrownBy(
            () -> lake.run("SELECT * FROM lake.delta.`" + folder + "@v0` VERSION AS OF 1"))
        .hasMessageContaining("Choose one");
  }

  @Test
  void answersExtremesFromTheLogOnlyWhereItsBoundsAreExact() throws IOException {
    log.columns("id INT, at TIMESTAMP")
        .add(
            "a",
            "SELECT 5 AS id, timestamp_micros(1500) AS at",
            """
            {'numRecords':1, 'nullCount':{'id':0,'at':0},
             'minValues':{'id':5,'at':'1970-01-01T00:00:00.001Z'},
             'maxValues':{'id':5,'at':'1970-01-01T00:00:00.001Z'}}\
            """)
        .commit();
    assertThat(lake.value("EXPLAIN SELECT max(id) FROM " + table)).doesNotContain("BatchScan");
    assertThat(lake.value("SELECT unix_micros(min(at)) FROM " + table)).isEqualTo("1500");

    log.add(
            "b",
            "SELECT 6 AS id",
            """
            {'numRecords':1, 'tightBounds':false, 'nullCount':{'id':0},
             'minValues':{'id':0}, 'maxValues':{'id':99}}\
            """)
        .commit();
    assertThat(lake.value("SELECT min(id), max(id) FROM " + table)).isEqualTo("5 | 6");
  }

  @Test
  void allowsForBoundsWhoseZoneOffsetLostItsSeconds() throws IOException {
    String statistics =
        "{'numRecords':1, 'nullCount':{'at':0}, 'minValues':{'at':'%1$s'},"
            + " 'maxValues':{'at':'%1$s'}}";
    String east = "TIMESTAMP '1900-01-01 00:00:00 Asia/Shanghai'";
    String west = "TIMESTAMP '1970-06-01 00:00:00 Africa/Monrovia'";
    log.columns("at TIMESTAMP")
        .add("a", "SELECT " + east + " AS at", statistics.formatted("1900-01-01T00:00:00+08:05"))
        .add("b", "SELECT " + west + " AS at", statistics.formatted("1970-06-01T00:00:00-00:44"))
        .commit();

    assertThat(lake.rows("SELECT at FROM %s WHERE at IN (%s, %s)".formatted(table, east, west)))
        .hasSize(2);
  }

  @Test
  void comparesCharColumnsAsPaddedInPlaceAndAfterAnImport() throws IOException {
    log.columns("code CHAR(4)").add("a", "SELECT 'ab  ' AS code", "").commit();
    lake.run("CALL import_delta('%s', 't')".formatted(folder));

    assertThat(lake.value("SELECT count(*) FROM " + table + " WHERE code = 'ab'")).isEqualTo("1");
    assertThat(lake.value("SELECT count(*) FROM t WHERE code = 'ab'")).isEqualTo("1");
  }
}
