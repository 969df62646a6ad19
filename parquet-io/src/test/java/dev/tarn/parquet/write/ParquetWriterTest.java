package dev.tarn.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetWriterTest {
  private static final WriterOptions DEFAULTS =
      new WriterOptions(1 << 27, 1 << 20, 16_384, 1 << 21, true, Map.of());
  private static final List<CompressionCodecName> CODECS =
      List.of(
          CompressionCodecName.ZSTD,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP,
          CompressionCodecName.LZ4_RAW,
          CompressionCodecName.UNCOMPRESSED);

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("tarn.seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void parquetJavaReadsBackAnyRows(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    RandomColumns columns = new RandomColumns(random);
    MessageType schema =
        new MessageType("m", columns.type("x", 3), columns.type("y", 2), columns.type("z", 0));
    WriterOptions options =
        new WriterOptions(
            1L << (14 + random.nextInt(10)),
            1 << (8 + random.nextInt(12)),
            20 + random.nextInt(3000),
            1 << (6 + random.nextInt(15)),
            random.nextInt(4) > 0,
            Map.of());
    List<List<@Nullable Object>> expected = new ArrayList<>();
    ParquetWriter.Written written;
    try (PageWorkspace workspace = new PageWorkspace(CODECS.get(seed % CODECS.size()), null)) {
      ParquetWriter writer = writer(schema, options, workspace);
      for (int batches = 1 + random.nextInt(4); batches > 0; batches--) {
        int count = 1 + random.nextInt(1 << (1 + random.nextInt(12)));
        Batch batch = new Batch(count, columns.vectors(schema, count));
        int[] rows = random.ints(count + 2, 0, count).toArray();
        writer.write(batch, rows, 1, count + 1);
        for (int i = 1; i <= count; i++) {
          expected.add(ReferenceFile.row(batch.columns(), rows[i]));
        }
        if (random.nextInt(4) == 0) {
          writer.shrink();
        }
      }
      written = writer.finish();
    }

    assertThat(ReferenceFile.rows(file())).isEqualTo(expected);
    assertThat(written.sizeBytes()).isEqualTo(file().toFile().length());
    assertThat(ColumnIndexValidator.checkContractViolations(new LocalInputFile(file()))).isEmpty();
    ColumnSummary last = written.columns().get(written.columns().size() - 1);
    assertSummarizes(last, schema.getType("z"), expected.stream().map(row -> row.get(2)).toList());
  }

  @Test
  void choosesTheEncodingThatSuitsTheValues() throws IOException {
    Random random = new Random(1);
    long[] pool = random.longs(20_000).toArray();
    List<Vector> columns =
        List.of(
            longs(row -> row / 4),
            longs(row -> 100L * random.nextInt(50)),
            longs(row -> random.nextInt(200_000)),
            longs(row -> pool[random.nextInt(pool.length)]));
    write(
        "required int64 a; required int64 b; required int64 c; required int64 d;",
        DEFAULTS,
        columns);

    try (ParquetFileReader reader = ReferenceFile.open(file())) {
      assertThat(reader.getRowGroups().get(0).getColumns())
          .extracting(column -> List.copyOf(column.getEncodingStats().getDataEncodings()))
          .containsExactly(
              List.of(Encoding.DELTA_BINARY_PACKED),
              List.of(Encoding.RLE_DICTIONARY),
              List.of(Encoding.DELTA_BINARY_PACKED),
              List.of(Encoding.RLE_DICTIONARY));
    }
  }

  @ParameterizedTest
  @MethodSource("bloomLimits")
  void bloomFilterHoldsEveryValueAndFewOthers(int maxBytes) throws IOException {
    WriterOptions options =
        new WriterOptions(
            1 << 27,
            1 << 20,
            5000,
            1 << 21,
            true,
            Map.of(1, new WriterOptions.Bloom(0.01, maxBytes)));
    write("required int64 a = 1;", options, List.of(longs(row -> 2L * row)));

    try (ParquetFileReader reader = ReferenceFile.open(file())) {
      ColumnChunkMetaData chunk = reader.getRowGroups().get(0).getColumns().get(0);
      BloomFilter filter = reader.readBloomFilter(chunk);
      assertThat(IntStream.range(0, 50_000).allMatch(i -> filter.findHash(filter.hash(2L * i))))
          .isTrue();
      assertThat(IntStream.range(0, 50_000).filter(i -> filter.findHash(filter.hash(2L * i + 1))))
          .hasSizeLessThan(1000);
      assertThat(filter.getBitsetSize()).isEqualTo(1 << 16);
    }
  }

  static IntStream bloomLimits() {
    return IntStream.of(1 << 16, 1 << 20);
  }

  @Test
  void neverSpellsOutAPageOfLargeRepeats() throws IOException {
    BytesVector values = new BytesVector();
    values.ensureCapacity(8192);
    values.allocate(0, 1 << 14);
    for (int row = 0; row < 8192; row++) {
      // The last rows are all different, which ends the dictionary.
      values.starts()[row] = 0;
      values.lengths()[row] = row < 8000 ? 1 << 14 : row + 8000;
    }
    write("required binary b;", DEFAULTS, List.of(values));

    try (ParquetFileReader reader = ReferenceFile.open(file())) {
      assertThat(reader.getRowGroups().get(0).getTotalByteSize()).isLessThan(4 << 20);
    }
  }

  @Test
  void extendsTheSignOfShortDecimals() throws IOException {
    BytesVector decimals = new BytesVector();
    decimals.ensureCapacity(2);
    decimals.set(0, BigInteger.valueOf(-2).toByteArray());
    decimals.set(1, new byte[] {0, 0, 0, 0, 7});
    write("required fixed_len_byte_array(3) d (DECIMAL(6,0));", DEFAULTS, List.of(decimals));

    assertThat(ReferenceFile.rows(file()))
        .containsExactly(
            List.of(ByteBuffer.wrap(new byte[] {-1, -1, -2})),
            List.of(ByteBuffer.wrap(new byte[] {0, 0, 7})));
  }

  @Test
  void refusesNullInARequiredColumn() {
    IntVector values = new IntVector();
    values.ensureCapacity(1);
    values.setNull(0);

    assertThatThrownBy(() -> write("required int32 a = 7;", DEFAULTS, List.of(values)))
        .isInstanceOfSatisfying(
            UnfitValueException.class, e -> assertThat(e.fieldId()).isEqualTo(7));
  }

  private static void assertSummarizes(
      ColumnSummary summary, Type type, List<@Nullable Object> values) {
    Statistics<?> expected = Statistics.createStats(type);
    long nans = 0;
    for (Object value : values) {
      if (value == null) {
        expected.incrementNumNulls();
      } else if (value instanceof Number number && Double.isNaN(number.doubleValue())) {
        nans++;
      } else {
        update(expected, value);
      }
    }
    assertThat(summary.valueCount()).isEqualTo(values.size());
    assertThat(summary.nanCount()).isEqualTo(nans);
    assertThat(summary.statistics().toString()).isEqualTo(expected.toString());
  }

  private static void update(Statistics<?> statistics, Object value) {
    if (value instanceof Boolean flag) {
      statistics.updateStats(flag);
    } else if (value instanceof Integer number) {
      statistics.updateStats(number);
    } else if (value instanceof Long number) {
      statistics.updateStats(number);
    } else if (value instanceof Float number) {
      statistics.updateStats(number);
    } else if (value instanceof Double number) {
      statistics.updateStats(number);
    } else {
      statistics.updateStats(Binary.fromConstantByteBuffer((ByteBuffer) value));
    }
  }

  private static LongVector longs(IntToLongFunction valueOfRow) {
    LongVector vector = new LongVector();
    vector.ensureCapacity(50_000);
    IntStream.range(0, 50_000).forEach(row -> vector.set(row, valueOfRow.applyAsLong(row)));
    return vector;
  }

  private void write(String fields, WriterOptions options, List<Vector> columns)
      throws IOException {
    int count = columns.get(0).capacity();
    try (PageWorkspace workspace = new PageWorkspace(CompressionCodecName.ZSTD, null)) {
      MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
      ParquetWriter writer = writer(schema, options, workspace);
      writer.write(new Batch(count, columns), ParquetWriter.allRows(count), 0, count);
      writer.finish();
    }
  }

  private ParquetWriter writer(MessageType schema, WriterOptions options, PageWorkspace workspace) {
    FileLayout layout = new FileLayout(schema, options, Map.of());
    return new ParquetWriter(new LocalOutputFile(file()), layout, workspace);
  }

  private Path file() {
    return folder.resolve("test.parquet");
  }
}
