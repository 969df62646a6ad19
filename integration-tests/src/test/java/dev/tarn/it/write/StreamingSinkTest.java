package dev.tarn.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class StreamingSinkTest {
  private final Lake lake = Lake.create();
  private final Path input = lake.scratch().resolve("input");
  private final Path checkpoint = lake.scratch().resolve("checkpoint");
  private int files;

  @Test
  void appendsEachBatchOnceWhenOnlyAnotherEnginesSnapshotsAreLeft() throws Exception {
    lake.run(
        "CREATE TABLE t (v STRING, id BIGINT, op STRING)",
        "INSERT INTO t WITH (txnAppId = 'loader', txnVersion = 1) VALUES ('a', 1, 'I')");
    feed("2,b,I");
    stream("append", Map.of(), rows -> rows);
    for (int id = 3; id <= 4; id++) {
      lake.iceberg().run("REFRESH TABLE t", "INSERT INTO t VALUES ('c', %d, 'I')".formatted(id));
      lake.run("CALL expire_snapshots('t', current_timestamp(), retain_last => 1)");
    }
    assertThat(lake.rows("SELECT * FROM %s.t.snapshots".formatted(lake.namespace()))).hasSize(1);

    lake.run("INSERT INTO t WITH (txnAppId = 'loader', txnVersion = 1) VALUES ('a', 1, 'I')");
    forgetThatBatchFinished(0);
    stream("append", Map.of(), rows -> rows);
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2", "3", "4");
  }

  @Test
  void appendsEachBatchOnceEvenAfterItsSnapshotExpired() throws Exception {
    lake.run(
        "CREATE TABLE t (v STRING, id BIGINT, op STRING) PARTITIONED BY (bucket(2, id))",
        "ALTER TABLE t ADD CONSTRAINT positive CHECK (id > 0)");
    feed("1,a,I", "2,b,I");
    stream("append", Map.of(), rows -> rows);
    lake.run(
        "INSERT INTO t VALUES ('c', 3, 'I')",
        "CALL lake.system.expire_snapshots('t', current_timestamp())");
    forgetThatBatchFinished(0);
    stream("append", Map.of(), rows -> rows);
    assertThat(lake.rows("SELECT id, v FROM t ORDER BY id"))
        .containsExactly("1 | a", "2 | b", "3 | c");

    feed("-4,d,I");
    assertThatThrownBy(() -> stream("append", Map.of(), rows -> rows))
        .hasMessageContaining("positive");
  }

  @Test
  void stopsWhenItsOutputWasUndone() throws Exception {
    lake.run("CREATE TABLE t (id INT)", "INSERT INTO t VALUES (0)");
    String before = lake.value("SELECT snapshot_id FROM " + lake.namespace() + ".t.snapshots");
    feed("1,a,I");
    stream("append", Map.of("mergeSchema", "true"), rows -> rows);
    assertThat(lake.value("SELECT * FROM t WHERE id = 1")).isEqualTo("1 | a | I");
    lake.run("CALL lake.system.rollback_to_snapshot('t', " + before + ")");

    feed("2,b,I");
    assertThatThrownBy(() -> stream("append", Map.of(), rows -> rows))
        .hasMessageContaining("undone");
  }

  @Test
  void restoringAnotherEnginesSnapshotKeepsTheBatchesBeforeIt() throws Exception {
    lake.run("CREATE TABLE t (id INT, v STRING, op STRING)");
    feed("1,a,I");
    stream("append", Map.of(), rows -> rows);
    lake.iceberg().run("INSERT INTO t VALUES (2, 'b', 'I')");
    lake.run("DELETE FROM t", "RESTORE TABLE t TO VERSION AS OF 2");
    forgetThatBatchFinished(0);
    stream("append", Map.of(), rows -> rows);

    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void completeModeReplacesTheTable() throws Exception {
    lake.run("SET spark.sql.shuffle.partitions = 1", "CREATE TABLE t (v STRING, count BIGINT)");
    feed("1,a,I");
    feed("2,a,I", "3,b,I");
    stream("complete", Map.of(), rows -> rows.groupBy("v").count());

    assertThat(lake.rows("SELECT * FROM t ORDER BY v")).containsExactly("a | 2", "b | 1");
  }

  @Test
  void upsertsTheNewestRowOfEachKeyOnce() throws Exception {
    lake.run(
        "CREATE TABLE t (id INT NOT NULL, v STRING)", "ALTER TABLE t SET IDENTIFIER FIELDS id");
    Map<String, String> options =
        Map.of(
            "tarn.upsert",
            "true",
            "tarn.upsert.order-by",
            "v",
            "tarn.upsert.delete-when",
            "op = 'D'");
    feed("1,b,U", "1,a,I", "2,m,I", "3,a,I", "4,a,I", "4,b,D");
    feed("1,c,U", "2,a,U", "3,b,D", "5,a,");
    stream("update", options, rows -> rows);
    assertThat(lake.rows("SELECT * FROM t ORDER BY id")).containsExactly("1 | c", "2 | m", "5 | a");

    lake.run("DELETE FROM t WHERE id = 5");
    forgetThatBatchFinished(1);
    stream("update", options, rows -> rows);
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("2");
  }

  private void feed(String... lines) throws IOException {
    Path file = Files.write(Files.createDirectories(input).resolve(files + ".csv"), List.of(lines));
    Files.setLastModifiedTime(file, FileTime.fromMillis(++files * 1000L));
  }

  /** Leaves the checkpoint as a crash just after the table's commit would. */
  private void forgetThatBatchFinished(int batch) throws IOException {
    Files.delete(checkpoint.resolve("commits/" + batch));
    Files.deleteIfExists(checkpoint.resolve("commits/." + batch + ".crc"));
  }

  private void stream(String mode, Map<String, String> options, UnaryOperator<Dataset<Row>> query)
      throws Exception {
    Dataset<Row> rows =
        lake.spark()
            .readStream()
            .schema("id INT, v STRING, op STRING")
            .option("maxFilesPerTrigger", 1)
            .csv(input.toString());
    query
        .apply(rows)
        .writeStream()
        .outputMode(mode)
        .options(options)
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.AvailableNow())
        .toTable("t")
        .awaitTermination();
  }
}
