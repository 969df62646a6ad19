package dev.tarn.it.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.it.Lake;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Iceberg can write one position delete file for several data files. */
class SharedDeleteFilesTest {
  private final Lake lake = Lake.create();

  @BeforeEach
  void deleteFromThreeFilesInOne() {
    lake.run("CREATE TABLE t (id BIGINT) TBLPROPERTIES ('write.delete.granularity' = 'partition')");
    for (int start = 0; start < 30; start += 10) {
      lake.run("INSERT INTO t SELECT id FROM range(%d, %d, 1, 1)".formatted(start, start + 10));
    }
    lake.iceberg().run("DELETE FROM t WHERE id % 10 = 5");
    assertThat(deleteFileSizes()).containsExactly("3");
  }

  @Test
  void oneStaysUntilItCoversNoLiveFile() {
    lake.run("OPTIMIZE t WHERE id < 10");
    assertThat(deleteFileSizes()).containsExactly("3");
    assertRowsUnchanged();

    lake.run("OPTIMIZE t");
    assertThat(deleteFileSizes()).isEmpty();
    assertRowsUnchanged();
  }

  @Test
  void oneIsReplacedOnlyOnceEveryDataFileHasItsOwn() {
    lake.run("CALL rewrite_position_delete_files('t', where => 'id < 10')");
    assertThat(deleteFileSizes()).containsExactly("1", "3");
    assertRowsUnchanged();

    lake.run(
        "ALTER TABLE t SET TBLPROPERTIES ('format-version' = '3')",
        "CALL rewrite_position_delete_files('t')");
    assertThat(
            lake.rows(
                "SELECT file_format, record_count FROM " + lake.namespace() + ".t.delete_files"))
        .containsExactly("PUFFIN | 1", "PUFFIN | 1", "PUFFIN | 1");
    assertRowsUnchanged();
  }

  private List<String> deleteFileSizes() {
    return lake.rows("SELECT record_count FROM " + lake.namespace() + ".t.delete_files ORDER BY 1");
  }

  private void assertRowsUnchanged() {
    String totals = "SELECT count(*), sum(id) FROM t";
    assertThat(lake.rows(totals))
        .containsExactly("27 | 390")
        .isEqualTo(lake.iceberg().rows(totals));
  }
}
