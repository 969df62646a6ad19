package dev.tarn.format.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.deletes.DeletedRows;
import dev.tarn.format.deletes.PositionDeleteWriter;
import dev.tarn.format.deletes.Positions;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.read.Batches;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.ReadCounters;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are whole, but whose manifest entries give a wrong length or row count. */
class MisrecordedFilesTest {
  private static final Schema SCHEMA = Schema.of(Field.optional(1, "id", Primitive.INT));
  private static final List<List<@Nullable Object>> ROWS =
      List.of(List.of(10), List.of(11), List.of(12), List.of(13));

  private final Storage storage = Storage.local();
  private final TableMetadata table;
  private final ContentFile data;

  MisrecordedFilesTest(@TempDir Path folder) {
    table = Tables.unpartitioned(folder, SCHEMA);
    data = Batches.write(table, ROWS);
  }

  @ParameterizedTest
  @ValueSource(longs = {-100, -1, 1, 100_000})
  void readsEachRowOnceWhateverLengthIsRecorded(long error) {
    ScanTask whole = task(data.toBuilder().sizeBytes(data.sizeBytes() + error).build());

    assertThat(read(whole)).isEqualTo(ROWS);
    assertThat(read(whole.withRange(0, 50), whole.withRange(50, whole.length() - 50)))
        .isEqualTo(ROWS);
  }

  @Test
  void theLastPartTakesRowGroupsPastTheRecordedEnd() {
    ScanTask whole = task(data.toBuilder().sizeBytes(3).build());

    assertThat(read(whole.withRange(0, 2))).isEmpty();
    assertThat(read(whole.withRange(2, 1))).isEqualTo(ROWS);
  }

  @Test
  void refusesADataFileWithOtherRowsThanRecorded() {
    ContentFile other = data.toBuilder().recordCount(5).build();

    for (long length : List.of(data.sizeBytes(), data.sizeBytes() - 1)) {
      assertThatThrownBy(() -> read(task(other.toBuilder().sizeBytes(length).build())))
          .isInstanceOf(TarnException.class)
          .hasMessageContaining(data.path());
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {-1, 0, 1, 9})
  void appliesAllOfADeleteFileWhateverCountIsRecorded(long count) {
    ContentFile deletes =
        new PositionDeleteWriter(table, storage, path -> {})
            .write(List.of(new DeletedRows(data, Positions.of(0, 2))))
            .get(0);

    assertThat(read(task(data, deletes.toBuilder().recordCount(count).build())))
        .containsExactly(ROWS.get(1), ROWS.get(3));
  }

  private static ScanTask task(ContentFile file, ContentFile... deletes) {
    return new ScanTask(file, 1, 1, 0, file.sizeBytes(), List.of(deletes), Constant.TRUE);
  }

  private List<List<@Nullable Object>> read(ScanTask... tasks) {
    return Batches.rowsOf(
        SCHEMA, TaskReader.of(storage, table, SCHEMA).read(List.of(tasks), new ReadCounters()));
  }
}
