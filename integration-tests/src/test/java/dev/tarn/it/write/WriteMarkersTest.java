package dev.tarn.it.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Lake;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Repeated writes, where a script cannot show them. */
class WriteMarkersTest {
  private final Lake lake = Lake.create();

  @Test
  void outliveAnotherEnginesExpiryOnEachBranch() {
    lake.run("CREATE TABLE t (n INT)");
    insert("t", 1);
    lake.run("ALTER TABLE t CREATE BRANCH b");
    insert("t", 2);
    String branch = lake.namespace() + ".t.branch_b";
    lake.iceberg().run("INSERT INTO t VALUES (10)", "INSERT INTO " + branch + " VALUES (10)");
    insertAndExpireWithIceberg();

    insert("t", 2);
    insert(branch, 1);
    insert(branch, 2);
    assertThat(lake.rows("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2", "10", "20");
    assertThat(lake.rows("SELECT * FROM " + branch)).containsExactlyInAnyOrder("1", "2", "10");
  }

  @Test
  void stayRewoundAfterAnotherEnginesExpiry() {
    lake.run("CREATE TABLE t (n INT)");
    insert("t", 1);
    String first = lake.value("SELECT snapshot_id FROM %s.t.refs".formatted(lake.namespace()));
    insert("t", 2);
    lake.run("CALL rollback_to_snapshot('t', %s)".formatted(first));
    insertAndExpireWithIceberg();

    insert("t", 1);
    insert("t", 2);
    assertThat(lake.rows("SELECT * FROM t")).containsExactlyInAnyOrder("1", "2", "20");
  }

  @Test
  void makeAReplacementSafeToRepeat() {
    overwrite("nightly", 1, "SELECT 1 AS n");
    overwrite("nightly", 2, "SELECT 2 AS n");
    overwrite("mending", 1, "SELECT 3 AS n");
    overwrite("nightly", 2, "SELECT 2 AS other");
    assertThat(lake.rows("SELECT n FROM t")).containsExactly("3");
  }

  @Test
  void ofTheSessionCoverAWholeTransaction() {
    lake.run(
        "CREATE TABLE t (n INT)", "SET spark.tarn.txnAppId = job", "SET spark.tarn.txnVersion = 1");
    for (int run = 0; run < 2; run++) {
      lake.run("BEGIN TRANSACTION", "INSERT INTO t VALUES (1)", "UPDATE t SET n = n + 1", "COMMIT");
    }
    assertThat(lake.rows("SELECT n FROM t")).containsExactly("2");
  }

  @Test
  void ofManyRunsStayOutOfEachSummaryAndAreNeverForgotten() {
    String table = lake.namespace() + ".t";
    lake.run("CREATE TABLE t (n INT)");
    IntStream.rangeClosed(1, 20).forEach(this::insertAsRun);
    lake.run("ALTER TABLE t CREATE TAG early");
    IntStream.rangeClosed(21, 36).forEach(this::insertAsRun);
    String longest = "SELECT max(size(json_object_keys(summary['tarn.txn']))) FROM %s.snapshots";
    assertThat(lake.value(longest.formatted(table))).isEqualTo("16");

    lake.iceberg()
        .run("CALL system.expire_snapshots('%s', TIMESTAMP '2999-01-01', 1)".formatted(table));
    IntStream.of(1, 19, 34, 36).forEach(this::insertAsRun);
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("36");

    lake.run(
        "RESTORE TABLE t TO VERSION AS OF 'early'",
        "ALTER TABLE t DROP TAG early",
        "CALL expire_snapshots('t', current_timestamp(), retain_last => 1)");
    IntStream.of(1, 19, 21, 36, 21).forEach(this::insertAsRun);
    assertThat(lake.value("SELECT count(*), count(DISTINCT n) FROM t")).isEqualTo("22 | 22");
    assertThat(lake.iceberg().rows("SHOW TBLPROPERTIES t"))
        .filteredOn(property -> property.startsWith("tarn.txn.shared."))
        .hasSize(1);
  }

  private void insertAsRun(int run) {
    lake.run(
        "INSERT INTO t WITH (txnAppId = 'run%d', txnVersion = 0) VALUES (%1$d)".formatted(run));
  }

  private void insert(String table, int version) {
    lake.run(
        "INSERT INTO %s WITH (txnAppId = 'job', txnVersion = %d) VALUES (%2$d)"
            .formatted(table, version));
  }

  private void insertAndExpireWithIceberg() {
    lake.iceberg()
        .run(
            "INSERT INTO t VALUES (20)",
            "CALL system.expire_snapshots('%s.t', TIMESTAMP '2999-01-01', 1)"
                .formatted(lake.namespace()));
    assertThat(
            lake.rows("SELECT summary['tarn.txn'] FROM %s.t.snapshots".formatted(lake.namespace())))
        .containsOnly("NULL");
  }

  private void overwrite(String application, int version, String query) {
    lake.spark()
        .sql(query)
        .write()
        .option("txnAppId", application)
        .option("txnVersion", version)
        .mode("overwrite")
        .saveAsTable("t");
  }
}
