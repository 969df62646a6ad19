package dev.tarn.it.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CleanupTest {
  private static final Duration OLD = Duration.ofDays(10);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void removesOnlyOldFilesThatNothingNames(boolean hadoop) throws IOException {
    Lake lake = hadoop ? Lake.hadoop() : Lake.create();
    lake.run(
        "CREATE TABLE t (id INT, _p INT) PARTITIONED BY (_p)",
        "INSERT INTO t VALUES (1, 1)",
        "INSERT OVERWRITE t VALUES (2, 1)");
    Path folder = lake.folderOf("t");
    Path orphan = Files.writeString(folder.resolve("data/_p=1/failed.parquet"), "half");
    Files.writeString(folder.resolve("notes.txt"), "not ours");
    Folders.age(folder, OLD);
    Files.writeString(folder.resolve("data/running.parquet"), "half");
    List<Path> before = Folders.files(folder);

    assertThat(lake.rows("VACUUM t DRY RUN")).singleElement().asString().endsWith("failed.parquet");
    assertThat(Folders.files(folder)).isEqualTo(before);
    lake.run("CALL remove_orphan_files('t', current_timestamp() - INTERVAL 25 HOURS)");

    assertThat(Folders.files(folder)).hasSize(before.size() - 1).doesNotContain(orphan);
    assertThatThrownBy(
            () ->
                lake.run("CALL remove_orphan_files('t', current_timestamp() - INTERVAL 23 HOURS)"))
        .hasMessageContaining("less than 24 hours");
    assertThatThrownBy(
            () -> lake.run("CALL remove_orphan_files('t', location => '" + folder + "/..')"))
        .hasMessageContaining("outside its folder");
  }

  @Test
  void isNotMisledByAnotherSpellingOfTheFolder() throws IOException {
    Lake lake = Lake.create();
    Path real = Files.createDirectory(lake.scratch().resolve("real"));
    Path link = Files.createSymbolicLink(lake.scratch().resolve("link"), real);
    lake.run(
        "CREATE TABLE t (id INT) LOCATION 'file:" + real + "'",
        "INSERT INTO t VALUES (1)",
        "ALTER TABLE t SET TBLPROPERTIES ('write.data.path' = '" + link + "/data')",
        "INSERT INTO t VALUES (2)");
    Folders.age(real, OLD);

    assertThat(lake.rows("CALL remove_orphan_files('t', location => '" + real + "')")).isEmpty();
    assertThat(lake.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
  }

  @Test
  void sparesTheFilesOfOtherTablesThatReachIntoTheFolder() throws IOException {
    Lake lake = Lake.create();
    Path shared = lake.scratch().resolve("shared");
    lake.run("CREATE TABLE t LOCATION '" + shared + "' AS SELECT 1 AS id");
    String metadata =
        lake.value(
            "SELECT max_by(file, timestamp) FROM " + lake.namespace() + ".t.metadata_log_entries");
    lake.run(
        "CALL register_table('twin', '" + metadata + "')",
        "CREATE TABLE gone LOCATION '" + shared + "' AS SELECT 2 AS id",
        "DROP TABLE gone",
        "CREATE TABLE guest TBLPROPERTIES ('write.data.path' = '"
            + shared
            + "/data') AS SELECT 3 AS id",
        "INSERT OVERWRITE t VALUES (4)");
    Folders.age(shared, OLD);

    lake.run("VACUUM t RETAIN 0 DAYS", "DROP TABLE t PURGE", "UNDROP TABLE gone");

    assertThat(
            lake.rows(
                "SELECT * FROM twin UNION ALL SELECT * FROM gone UNION ALL SELECT * FROM guest"))
        .containsExactlyInAnyOrder("1", "2", "3");
    assertThat(Folders.parquetFiles(shared)).hasSize(3);
  }

  @Test
  void sparesImportedFilesInsideAndOutsideTheFolder() throws IOException {
    Lake lake = Lake.create();
    lake.run("CREATE TABLE t AS SELECT 0L AS id");
    List<Path> sources =
        List.of(lake.folderOf("t").resolve("data/old"), lake.scratch().resolve("old"));
    for (Path source : sources) {
      lake.spark().range(1, 2, 1, 1).write().parquet(source.toString());
      lake.run("CALL add_files('t', '`parquet`.`" + source + "`')");
    }
    lake.run("TRUNCATE TABLE t");
    Folders.age(lake.folderOf("t"), OLD);

    lake.run("VACUUM t RETAIN 0 HOURS", "VACUUM t");

    assertThat(Folders.parquetFiles(lake.folderOf("t")))
        .hasSize(1)
        .isEqualTo(Folders.parquetFiles(sources.get(0)));
    assertThat(Folders.parquetFiles(sources.get(1))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDropCanBeUndoneUntilItIsPurged(boolean hadoop) {
    Lake lake = hadoop ? Lake.hadoop() : Lake.create();
    lake.run("CREATE TABLE t AS SELECT 1 AS id");
    Path folder = lake.folderOf("t");
    lake.run("DROP TABLE t", "CREATE TABLE t AS SELECT 2 AS id");
    assertThatThrownBy(() -> lake.run("UNDROP TABLE t")).hasMessageContaining("exists");

    lake.run("DROP TABLE t PURGE", "undrop table t");
    assertThat(lake.rows("SELECT * FROM t")).containsExactly("1");

    lake.run("DROP TABLE t");
    assertThat(lake.rows("CALL purge_dropped_tables(current_timestamp() - INTERVAL 1 DAY)"))
        .isEmpty();
    assertThat(lake.rows("CALL purge_dropped_tables(current_timestamp(), dry_run => true)"))
        .hasSize(1);
    assertThat(Folders.parquetFiles(folder)).hasSize(1);
    assertThat(lake.rows("CALL purge_dropped_tables(current_timestamp())")).hasSize(1);
    assertThat(Folders.files(folder)).isEmpty();
    assertThatThrownBy(() -> lake.run("UNDROP TABLE t")).hasMessageContaining("purged");
  }

  @Test
  void sparesTheFilesThatAMovedTableLeftBehind() throws IOException {
    Lake lake = Lake.create();
    Path old = lake.scratch().resolve("old");
    lake.run(
        "CREATE TABLE moved LOCATION '" + old + "' AS SELECT 1 AS id",
        "ALTER TABLE moved SET LOCATION '" + lake.scratch().resolve("new") + "'",
        "INSERT INTO moved VALUES (2)",
        "VACUUM moved RETAIN 0 DAYS",
        "CREATE TABLE t LOCATION '" + old + "' AS SELECT 3 AS id");
    Folders.age(old, OLD);

    lake.run("VACUUM t", "DROP TABLE t PURGE");

    assertThat(lake.rows("SELECT * FROM moved")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void isNotMisledByADiskThatListsAFolderInAnotherLetterCase() throws IOException {
    Lake lake = Lake.create();
    lake.run("CREATE TABLE t PARTITIONED BY (p) AS SELECT 1 AS id, 'a' AS p");
    Path data = lake.folderOf("t").resolve("data");
    Files.move(data.resolve("p=a"), data.resolve("p=A"));
    Folders.age(data, OLD);

    assertThat(lake.rows("CALL remove_orphan_files('t')")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPublishedLogOutlivesCleanupAndGoesWithItsTable(boolean hadoop) throws IOException {
    Lake lake = hadoop ? Lake.hadoop() : Lake.create();
    lake.run(
        "CREATE TABLE t AS SELECT 1 AS id",
        "CALL publish_delta('t')",
        "INSERT OVERWRITE t VALUES (2)");
    Path folder = lake.folderOf("t");
    Folders.age(folder, OLD);

    lake.run(
        "VACUUM t RETAIN 0 DAYS", "CALL remove_orphan_files('t', location => '" + folder + "')");
    assertThat(lake.rows("SELECT * FROM lake.delta.`" + folder + "`")).containsExactly("1");

    lake.run("DROP TABLE t PURGE");
    assertThat(Folders.files(folder)).isEmpty();
  }
}
