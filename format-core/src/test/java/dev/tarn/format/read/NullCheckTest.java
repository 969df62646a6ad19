package dev.tarn.format.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.deletes.Positions;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.scan.RequiredColumns;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.ReadCounters;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file whose columns are all optional, read as if some were required. */
class NullCheckTest {
  private static final Schema STRICT =
      Schema.of(
          Field.required(1, "id", Primitive.INT),
          Field.optional(2, "home", StructType.of(Field.required(3, "city", Primitive.STRING))),
          Field.optional(4, "marks", ListType.of(5, Primitive.INT, true)));
  private static final List<List<@Nullable Object>> ROWS =
      List.of(
          Arrays.asList(0, Map.of(3, "Oban"), List.of(1, 2)),
          Arrays.asList(1, null, null),
          Arrays.asList(null, Map.of(3, "Wick"), List.of()),
          Arrays.asList(3, Map.of(), List.of(3)),
          Arrays.asList(4, null, Arrays.asList(4, null)));

  @ParameterizedTest
  @CsvSource({"2, id", "3, home.city", "4, marks.element"})
  void refusesTheNullOfALiveRowOnly(long row, String column, @TempDir Path folder) {
    Schema loose = RequiredColumns.loosened(STRICT, STRICT.allFields());
    ContentFile file = Batches.write(Tables.unpartitioned(folder, loose), ROWS);
    Positions withNulls = Positions.of(2, 3, 4);

    assertThat(read(file, withNulls)).isEqualTo(ROWS.subList(0, 2));
    assertThatThrownBy(() -> read(file, withNulls.without(Positions.of(row))))
        .isInstanceOf(TarnException.class)
        .hasMessageContainingAll(file.path(), "NULL in '" + column + "'");
  }

  private static List<List<@Nullable Object>> read(ContentFile file, Positions deleted) {
    FileRequest request = FileRequest.whole(Storage.local(), file, NameMapping.EMPTY);
    return Batches.rowsOf(
        STRICT,
        new DataFileReader(STRICT, new FieldHistory(List.of()), new ReadCounters())
            .open(request, Constant.TRUE, new Deletes(deleted::mask, List.of())));
  }
}
