package dev.tarn.it.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Lake;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** For random histories, the feed between two snapshots turns the first into the second. */
class ChangeFeedTest {
  private static final int STEPS = 12;

  private final Lake lake = Lake.create();
  private final Map<String, List<String>> rowsBySnapshot = new LinkedHashMap<>();

  @ParameterizedTest(name = "version {0}, {1}")
  @CsvSource({"2, merge-on-read, 1", "3, merge-on-read, 2", "2, copy-on-write, 3"})
  void leadsFromAnySnapshotToAnyLaterOne(int version, String mode, long seed) {
    Random random = new Random(seed);
    lake.run(
        """
        CREATE TABLE t (id BIGINT, v STRING) PARTITIONED BY (truncate(20, id)) TBLPROPERTIES (
          'format-version' = '%d', 'write.delete.mode' = '%2$s', 'write.update.mode' = '%2$s',
          'write.merge.mode' = '%2$s')
        """
            .formatted(version, mode));
    step("INSERT INTO t SELECT id, 'first' FROM range(0, 60, 1, 1)");
    for (int step = 0; step < STEPS; step++) {
      step(statement(step % 7, random));
    }

    List<String> snapshots = new ArrayList<>(rowsBySnapshot.keySet());
    for (int from = 0; from < snapshots.size() - 1; from++) {
      int to = from + 1 + random.nextInt(snapshots.size() - from - 1);
      assertThat(replay(snapshots.get(from), snapshots.get(to)))
          .as("from snapshot number %d to %d", from, to)
          .containsExactlyInAnyOrderElementsOf(rowsBySnapshot.get(snapshots.get(to)));
    }
  }

  private String statement(int kind, Random random) {
    int key = random.nextInt(60);
    List<String> snapshots = List.copyOf(rowsBySnapshot.keySet());
    return switch (kind) {
      case 0 -> "DELETE FROM t WHERE id %% 7 = %d".formatted(key % 7);
      case 1 -> "UPDATE t SET v = 'u%d' WHERE id BETWEEN %1$d AND %1$d + 9".formatted(key);
      case 2 ->
          """
          MERGE INTO t USING (SELECT id, 'm%d' AS v FROM range(%1$d, %1$d + 12, 1, 1)) s
          ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
          """
              .formatted(key);
      case 3 ->
          "RESTORE TABLE t TO VERSION AS OF " + snapshots.get(random.nextInt(snapshots.size() - 1));
      case 4 -> "INSERT INTO t VALUES (%d, 'twin'), (%1$d, 'twin')".formatted(key);
      case 5 -> "CALL rewrite_data_files(table => 't', options => map('rewrite-all', 'true'))";
      default -> "INSERT INTO t REPLACE WHERE id < 20 VALUES (%d, 'new')".formatted(key % 20);
    };
  }

  private void step(String sql) {
    lake.run(sql);
    String head = "SELECT snapshot_id FROM %s.t.refs".formatted(lake.namespace());
    rowsBySnapshot.put(lake.value(head), lake.rows("SELECT concat(id, v) FROM t"));
  }

  private List<String> replay(String from, String to) {
    List<String> rows = new ArrayList<>(rowsBySnapshot.get(from));
    List<String> feed =
        lake.rows(
            """
            SELECT 1000 + _change_ordinal, _change_type, concat(id, v) FROM %s.t.changes
            WITH ('start-snapshot-id' = '%s', 'end-snapshot-id' = '%s')
            """
                .formatted(lake.namespace(), from, to));
    for (String change : feed.stream().sorted().toList()) {
      String[] cells = change.split(" \\| ");
      if (cells[1].equals("INSERT")) {
        rows.add(cells[2]);
      } else {
        assertThat(rows.remove(cells[2])).as("%s removes a live row", change).isTrue();
      }
    }
    return rows;
  }
}
