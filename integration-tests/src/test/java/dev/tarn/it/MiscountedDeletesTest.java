package dev.tarn.it;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.spark.Spark3Util;
import org.junit.jupiter.api.Test;

/** Answers taken from metadata do not rely on a position delete file's recorded row count. */
class MiscountedDeletesTest {
  private final Lake lake = Lake.create();

  @Test
  void countsAndLimitsStayRight() throws Exception {
    lake.run(
        "CREATE TABLE t (id BIGINT) TBLPROPERTIES ('format-version' = '2')",
        "INSERT INTO t SELECT id FROM range(0, 100, 1, 1)",
        "INSERT INTO t SELECT id FROM range(100, 200, 1, 1)",
        "DELETE FROM t WHERE id % 100 < 5");
    Table table = Spark3Util.loadIcebergTable(lake.iceberg().spark(), "t");
    for (DeleteFile file : table.currentSnapshot().addedDeleteFiles(table.io())) {
      DeleteFile miscounted =
          FileMetadata.deleteFileBuilder(table.spec())
              .copy(file)
              .withMetrics(new Metrics(1L, null, null, null, null))
              .withReferencedDataFile(file.referencedDataFile())
              .build();
      table.newRowDelta().removeDeletes(file).commit();
      table.newRowDelta().addDeletes(miscounted).commit();
    }

    assertThat(lake.rows("SELECT record_count FROM " + lake.namespace() + ".t.delete_files"))
        .containsExactly("1", "1");
    assertThat(lake.value("SELECT count(*) FROM t")).isEqualTo("190");
    assertThat(lake.rows("SELECT id FROM t LIMIT 97")).hasSize(97);
    assertThat(lake.rows("SELECT id FROM t ORDER BY id LIMIT 97")).hasSize(97).endsWith("106");
  }
}
