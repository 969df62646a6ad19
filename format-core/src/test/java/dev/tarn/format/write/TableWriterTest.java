package dev.tarn.format.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.Tables;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWriterTest {
  private static final Field ID = Field.required(1, "id", Primitive.LONG);

  private final Storage storage = Storage.local();
  @TempDir Path folder;

  @ParameterizedTest(name = "{1} of {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          boolean        | identity
          int            | truncate[10]
          int            | bucket[5]
          long           | truncate[7]
          double         | identity
          date           | month
          timestamptz    | hour
          timestamp_ns   | day
          timestamp_ns   | bucket[4]
          decimal(9, 2)  | bucket[6]
          decimal(18, 2) | truncate[5]
          decimal(30, 2) | truncate[5]
          decimal(30, 2) | bucket[3]
          string         | truncate[2]
          string         | bucket[4]
          binary         | truncate[1]
          uuid           | identity
          """)
  void putsEachRowInThePartitionOfItsValue(String typeName, String transformName) {
    Type type = SchemaJson.parseType(typeName);
    Transform transform = Transform.parse(transformName);
    WriteTarget target = target(type, Map.of(), transform, Transform.parse("bucket[2]"));
    Random random = new Random(typeName.hashCode());
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < 300; i++) {
      values.add(random.nextInt(10) == 0 ? null : valueOf(type, random.nextInt(24) - 12));
    }

    Map<PartitionTuple, List<Long>> expected = new HashMap<>();
    for (long id = 0; id < values.size(); id++) {
      PartitionTuple tuple =
          PartitionTuple.of(
              transform.apply(type, values.get((int) id)),
              Transform.parse("bucket[2]").apply(Primitive.LONG, id));
      expected.computeIfAbsent(tuple, key -> new ArrayList<>()).add(id);
    }
    List<ContentFile> files = write(new TableWriter(target), target, values.size(), values::get);
    assertThat(idsByPartition(files)).isEqualTo(expected);
    assertThat(files).hasSize(expected.size());
  }

  @Test
  void staysWithinItsMemoryAndKeepsEveryRowInOrder() {
    WriteTarget target = target(Primitive.INT, Map.of(), Transform.identity());
    List<ContentFile> files =
        write(new TableWriter(target, () -> 60_000), target, 20_000, row -> row / 100 % 40);

    assertThat(files).hasSizeGreaterThan(40);
    assertThat(idsByPartition(files))
        .hasSize(40)
        .allSatisfy((partition, ids) -> assertThat(ids).hasSize(500).isSorted());
  }

  @Test
  void startsANewFileAtTheTargetSize() {
    Map<String, String> properties =
        Map.of("write.target-file-size-bytes", "100000", "write.parquet.page-row-limit", "1000");
    WriteTarget target = target(Primitive.LONG, properties);
    Random random = new Random(1);
    List<ContentFile> files =
        write(new TableWriter(target), target, 50_000, row -> random.nextLong());

    assertThat(files.subList(0, files.size() - 1))
        .hasSizeGreaterThan(2)
        .allSatisfy(file -> assertThat(file.sizeBytes()).isBetween(90_000L, 115_000L));
    assertThat(idsByPartition(files).get(PartitionTuple.EMPTY)).hasSize(50_000).isSorted();
  }

  @Test
  void leavesNothingBehindWhenARowDoesNotFit() {
    WriteTarget target =
        target(Primitive.INT, Map.of("write.target-file-size-bytes", "1"), Transform.identity());
    try (TableWriter writer = new TableWriter(target)) {
      writer.write(batch(target, 0, 10, row -> row));
      Batch bad = batch(target, 0, 1, row -> row);
      bad.column(0).setNull(0);
      assertThatThrownBy(() -> writer.write(bad)).hasMessageContaining("column 'id' is NOT NULL");
    }
    assertThat(storage.listRecursively(folder.toString())).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # value                   | lower           | upper
          ab                        | ab              | ab
          abc                       | ab              | ac
          a😀c                      | a😀             | a😁
          a\uD7FFc                  | a\uD7FF         | a\uE000
          a\uDBFF\uDFFFc            | a\uDBFF\uDFFF   | b
          \uDBFF\uDFFF\uDBFF\uDFFFc | \uDBFF\uDFFF\uDBFF\uDFFF |
          """)
  void cutsStringBoundsByCodePoint(String value, String lower, @Nullable String upper) {
    ColumnStatistics statistics =
        statisticsOf(
            Primitive.STRING, Map.of("write.metadata.metrics.column.v", "truncate(2)"), value);

    assertThat(statistics.lowerBound()).isEqualTo(lower.getBytes(UTF_8));
    assertThat(statistics.upperBound()).isEqualTo(upper == null ? null : upper.getBytes(UTF_8));
  }

  @Test
  void countsNanAndLeavesItOutOfTheBounds() {
    ColumnStatistics statistics =
        statisticsOf(Primitive.DOUBLE, Map.of(), Double.NaN, 0.0, null, -0.0, Double.NaN);

    assertThat(List.of(statistics.valueCount(), statistics.nullCount(), statistics.nanCount()))
        .containsExactly(5L, 1L, 2L);
    assertThat(statistics.lowerBound()).isEqualTo(bytes(Primitive.DOUBLE, -0.0));
    assertThat(statistics.upperBound()).isEqualTo(bytes(Primitive.DOUBLE, 0.0));
  }

  @ParameterizedTest
  @CsvSource({"9", "18", "38"})
  void boundsDecimalsInTheirShortestForm(int precision) {
    Type type = new DecimalType(precision, 2);
    ColumnStatistics statistics =
        statisticsOf(type, Map.of(), new BigDecimal("1.28"), new BigDecimal("-0.01"));

    assertThat(statistics.lowerBound()).containsExactly(-1);
    assertThat(statistics.upperBound()).containsExactly(0, -128);
  }

  @Test
  void keepsOnlyTheStatisticsThatWereAskedFor() {
    String mode = "write.metadata.metrics.default";
    ColumnStatistics counts = statisticsOf(Primitive.INT, Map.of(mode, "counts"), 1);
    assertThat(counts.valueCount()).isEqualTo(1);
    assertThat(counts.lowerBound()).isNull();
    assertThat(statisticsOf(Primitive.INT, Map.of(mode, "none"), 1).valueCount()).isNull();
    String limit = "write.metadata.metrics.max-inferred-column-defaults";
    assertThat(statisticsOf(Primitive.INT, Map.of(limit, "1"), 1).valueCount()).isNull();
  }

  @Test
  void namesFoldersSafelyWhateverThePartitionValue() {
    WriteTarget target = target(Primitive.STRING, Map.of(), Transform.identity());
    List<String> values = List.of("../x", "é".repeat(500));
    List<ContentFile> files = write(new TableWriter(target), target, 2, values::get);

    assertThat(files)
        .extracting(file -> folder.relativize(Path.of(file.path()).getParent()).toString())
        .containsExactly("data/p0=..%2Fx", "data/p0=" + "%C3%A9".repeat(19) + "%C3");
  }

  @Test
  void spreadsPathsForObjectStores() {
    String shared = folder + "/shared";
    Map<String, String> properties =
        Map.of("write.object-storage.enabled", "true", "write.data.path", shared);
    TableMetadata table = table("/lake/db/t", Primitive.INT, properties, Transform.identity());

    assertThat(FileLocations.newPath(WriteTarget.of(table, storage), PartitionTuple.of(7), ".x"))
        .matches("\\Q" + shared + "\\E(/[01]{4}){3}/[01]{8}/db/t/p0=7/[-0-9a-f]{36}\\.x");
  }

  private static Object valueOf(Type type, int number) {
    return switch (type.kind()) {
      case BOOLEAN -> number > 0;
      case INT -> 3 * number;
      case DATE -> 11 * number;
      case LONG -> (long) number;
      case DOUBLE -> List.of(Double.NaN, -0.0, 0.0, 1.5).get(number & 3);
      case TIMESTAMPTZ -> number * 1_800_000_000L;
      case TIMESTAMP_NS -> number * 43_200_000_000_000L - 1;
      case DECIMAL -> BigDecimal.valueOf(number, 2);
      case STRING -> "😀" + number;
      case UUID -> new UUID(number, 1);
      default -> ByteBuffer.wrap(new byte[] {(byte) (number / 4), (byte) number});
    };
  }

  private static byte[] bytes(Type type, Object value) {
    return Values.toArray(Values.toBytes(type, value));
  }

  private ColumnStatistics statisticsOf(
      Type type, Map<String, String> properties, @Nullable Object... values) {
    WriteTarget target = target(type, properties);
    List<ContentFile> files =
        write(new TableWriter(target), target, values.length, Arrays.asList(values)::get);
    return Objects.requireNonNull(files.get(0).statistics().get(2));
  }

  private Map<PartitionTuple, List<Long>> idsByPartition(List<ContentFile> files) {
    Map<PartitionTuple, List<Long>> ids = new HashMap<>();
    for (ContentFile file : files) {
      List<Long> ofPartition = ids.computeIfAbsent(file.partition(), key -> new ArrayList<>());
      try (BatchSource batches = DataFileReader.open(storage, file, Schema.of(ID))) {
        for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
          for (int row = 0; row < batch.rowCount(); row++) {
            ofPartition.add((Long) batch.column(0).boxed(row));
          }
        }
      }
    }
    return ids;
  }

  private static List<ContentFile> write(
      TableWriter writer, WriteTarget target, int rows, IntFunction<@Nullable Object> values) {
    try (writer) {
      for (int from = 0; from < rows; from += 128) {
        writer.write(batch(target, from, Math.min(128, rows - from), values));
      }
      return writer.finish();
    }
  }

  private static Batch batch(
      WriteTarget target, int firstId, int count, IntFunction<@Nullable Object> values) {
    Type type = target.schema().fields().get(1).type();
    List<Vector> columns = List.of(Vectors.create(ID.type()), Vectors.create(type));
    columns.forEach(column -> column.ensureCapacity(count));
    for (int row = 0; row < count; row++) {
      Vectors.set(ID.type(), columns.get(0), row, (long) firstId + row);
      Vectors.set(type, columns.get(1), row, values.apply(firstId + row));
    }
    return new Batch(count, columns);
  }

  private WriteTarget target(Type type, Map<String, String> properties, Transform... transforms) {
    return WriteTarget.of(table(folder.toString(), type, properties, transforms), storage);
  }

  /** Columns id and v, partitioned by the first transform of v and the second of id. */
  private static TableMetadata table(
      String location, Type type, Map<String, String> properties, Transform... transforms) {
    List<PartitionField> fields = new ArrayList<>();
    for (int i = 0; i < transforms.length; i++) {
      fields.add(new PartitionField(2 - i, 1000 + i, "p" + i, transforms[i]));
    }
    Schema schema = Schema.of(ID, Field.optional(2, "v", type));
    return Tables.of(3, location, schema, new PartitionSpec(0, fields), properties);
  }
}
