package dev.tarn.format.deletes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.read.Batches;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskReader;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EqualityDeletesTest {
  private static final Field ID = Field.optional(1, "id", Primitive.INT);
  private static final Field CITY = Field.optional(3, "city", Primitive.STRING);
  private static final Field STREET = Field.optional(4, "street", Primitive.STRING);
  private static final Field HOME = Field.optional(2, "home", StructType.of(CITY, STREET));

  private final TableMetadata table;

  EqualityDeletesTest(@TempDir Path folder) {
    table = Tables.unpartitioned(folder, Schema.of(ID, HOME));
  }

  /** Writes rows of the form {@code id city street}, where a dash is NULL. */
  private ContentFile write(String... rows) {
    return Batches.write(table, Stream.of(rows).map(EqualityDeletesTest::parse).toList());
  }

  private static List<@Nullable Object> parse(String row) {
    String[] cells = row.split(" ", -1);
    Map<Integer, String> home = new HashMap<>(Map.of(CITY.id(), cells[1], STREET.id(), cells[2]));
    home.values().removeIf("-"::equals);
    return List.of(Integer.valueOf(cells[0]), home);
  }

  private ContentFile deletes(List<Integer> keyIds, String... rows) {
    ContentFile keys = write(rows);
    return ContentFile.builder(FileContent.EQUALITY_DELETES, keys.path(), 0, keys.partition())
        .recordCount(keys.recordCount())
        .sizeBytes(keys.sizeBytes())
        .equalityIds(keyIds)
        .build();
  }

  @Test
  void appliesNestedNullDroppedAndWidenedKeys() {
    ContentFile data =
        write("0 a x", "1 a y", "2 b -", "3 b x", "4 c x", "5 c y", "6 d x", "7 d y", "8 e x");
    List<ContentFile> deletes =
        List.of(
            deletes(List.of(4, 1, 3), "0 a x", "1 a x", "2 b -"),
            deletes(List.of(1), "4 - -"),
            deletes(List.of(1), "5 - -"),
            deletes(List.of(3), "9 d z"));
    Schema evolved =
        Schema.of(ID.withType(Primitive.LONG), HOME.withType(StructType.of(STREET))).withId(1);
    TableMetadata now =
        table.apply(List.of(new Change.AddSchema(evolved), new Change.SetCurrentSchema(1)));

    List<Object> live = new ArrayList<>();
    try (BatchSource rows =
        TaskReader.of(Storage.local(), now, Schema.of(MetadataColumns.POSITION))
            .read(new ScanTask(data, 1, 1, 0, data.sizeBytes(), deletes, Constant.TRUE))) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = 0; row < batch.rowCount(); row++) {
          live.add(batch.column(0).boxed(row));
        }
      }
    }
    assertThat(live).containsExactly(1L, 3L, 8L);
  }
}
