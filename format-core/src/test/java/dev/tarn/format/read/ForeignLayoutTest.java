package dev.tarn.format.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.ListType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.SchemaJson;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.settings.FileOrigin;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.ReadCounters;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which other writers store a value, each in a small file without field ids. */
class ForeignLayoutTest {
  private static final Type INTS = ListType.of(2, Primitive.INT, false);

  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("foreign.parquet");
  }

  @ParameterizedTest(name = "{0} as {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int32 x                         | -5    | long           | -5
          int32 x (UINT_32)               | -1    | long           | 4294967295
          int64 x (UINT_64)               | -1    | decimal(20,0)  | 18446744073709551615
          int32 x                         | 7     | double         | 7.0
          int32 x (DECIMAL(5,2))          | -123  | decimal(12,3)  | -1.230
          int64 x (DECIMAL(9,2))          | 123   | decimal(9,2)   | 1.23
          int64 x (DECIMAL(18,2))         | -123  | decimal(30,4)  | -1.2300
          binary x (DECIMAL(4,1))         | ff85  | decimal(4,1)   | -12.3
          fixed_len_byte_array(9) x (DECIMAL(18,0)) | ffffffffffffffff85 | decimal(18,0) | -123
          fixed_len_byte_array(2) x (FLOAT16) | 00c1 | float       | -2.5
          int32 x (DATE)                  | -1    | timestamp      | -86400000000
          int64 x (TIMESTAMP_MILLIS)      | 3     | timestamptz    | 3000
          int64 x (TIMESTAMP(NANOS,true)) | -1    | timestamptz    | -1
          int32 x (TIME_MILLIS)           | 2     | time           | 2000
          int96 x | e8030000000000008d3d2500      | timestamptz    | 86400000001
          """)
  void convertsValues(String column, String stored, String type, String expected)
      throws IOException {
    write("optional " + column + ";", row -> add(row, stored));

    assertThat(read(SchemaJson.parseType(type))).isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0} as {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int64 x                | 1  | int
          int32 x (UINT_32)      | 1  | int
          int32 x (DECIMAL(5,2)) | 1  | int
          int32 x (DECIMAL(5,2)) | 1  | decimal(5,1)
          binary x (UTF8)        | 31 | long
          """)
  void refusesValuesOfAnotherType(String column, String stored, String type) throws IOException {
    write("optional " + column + ";", row -> add(row, stored));

    assertThatThrownBy(() -> read(SchemaJson.parseType(type)))
        .isInstanceOf(TarnException.class)
        .hasMessageContainingAll(file.toString(), "'x'", "does not fit");
  }

  @Test
  void readsARepeatedFieldAsAList() throws IOException {
    write("repeated int32 x;", row -> row.append("x", 1).append("x", 2));

    assertThat(read(INTS)).isEqualTo("[1, 2]");
  }

  @Test
  void readsListsOfTwoLevels() throws IOException {
    write(
        "optional group x (LIST) { repeated group array (LIST) { repeated int32 array; } }",
        row -> {
          Group outer = row.addGroup(0);
          outer.addGroup(0).append("array", 1).append("array", 2);
          outer.addGroup(0);
        });

    assertThat(read(ListType.of(3, INTS, false))).isEqualTo("[[1, 2], []]");
  }

  @Test
  void keepsTheShapeOfAStructNoneOfWhoseFieldsAreStored() throws IOException {
    write(
        "optional group x (LIST) { repeated group list { optional group element { optional int32"
            + " old; } } }",
        row -> {
          Group list = row.addGroup(0);
          list.addGroup(0).addGroup(0);
          list.addGroup(0);
        });
    Field added = Field.optional(3, "added", Primitive.STRING).withDefaults("new", null);

    assertThat(read(ListType.of(2, StructType.of(added), false))).isEqualTo("[{3=new}, null]");
  }

  @Test
  void namesADamagedFile() throws IOException {
    write("required int64 x;", row -> row.add(0, 0x0102030405060708L));
    String hex = HexFormat.of().formatHex(Files.readAllBytes(file));
    Files.write(file, HexFormat.of().parseHex(hex.replaceFirst("0807060504", "0807060505")));

    assertThatThrownBy(() -> read(Primitive.LONG))
        .isInstanceOf(TarnException.class)
        .hasMessageContainingAll(file.toString(), "checksum", "column x", "offset 4");
  }

  @ParameterizedTest
  @CsvSource({"parquet-cpp version 1.5.1, 0002, 0003", "any other, 0002, ffff"})
  void trustsNoBoundsOfMisorderedDecimals(String writer, String lower, String upper)
      throws IOException {
    write("required fixed_len_byte_array(2) x (DECIMAL(4,0));", row -> add(row, "0001"));
    editFooter(
        footer -> {
          footer.created_by = writer;
          ColumnChunk chunk = footer.row_groups.get(0).columns.get(0);
          chunk.meta_data.statistics.setMin_value(HexFormat.of().parseHex(lower));
          chunk.meta_data.statistics.setMax_value(HexFormat.of().parseHex(upper));
        });

    Field column = Field.optional(1, "x", Type.decimal(4, 0));
    assertThat(read(column, Expressions.equal(Term.of(column), BigDecimal.ONE))).hasSize(1);
  }

  /** 23:00 on a Julian 29 February 1000 is stored before the next morning, and reads after it. */
  @ParameterizedTest
  @ValueSource(strings = {"1000-03-01T01:00:00Z", "1000-03-01T23:00:00Z"})
  void findsTimestampsThatTheOldCalendarReorders(Instant wanted) throws IOException {
    Calendar julian = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
    julian.clear();
    julian.set(1000, Calendar.FEBRUARY, 29, 22, 0);
    long millis = julian.getTimeInMillis();
    write(
        "required int64 x (TIMESTAMP_MILLIS);",
        LongStream.range(0, 5)
            .<Consumer<Group>>mapToObj(hour -> row -> row.add(0, millis + hour * 3_600_000))
            .toList());
    editFooter(
        footer -> {
          footer.addToKey_value_metadata(new KeyValue("org.apache.spark.version").setValue("2.4"));
          footer.addToKey_value_metadata(new KeyValue("org.apache.spark.timeZone").setValue("UTC"));
        });
    Field column = Field.optional(1, "x", Primitive.TIMESTAMPTZ);
    long micros = wanted.toEpochMilli() * 1000;

    assertThat(read(column, Expressions.equal(Term.of(column), micros)))
        .containsExactly(List.of(micros));
  }

  private void editFooter(Consumer<FileMetaData> edit) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    ByteBuffer trailer =
        ByteBuffer.wrap(Arrays.copyOfRange(bytes, bytes.length - 8, bytes.length))
            .order(ByteOrder.LITTLE_ENDIAN);
    int start = bytes.length - 8 - trailer.getInt(0);
    FileMetaData footer =
        Util.readFileMetaData(new ByteArrayInputStream(bytes, start, bytes.length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(bytes, 0, start);
    Util.writeFileMetaData(footer, out);
    out.write(trailer.putInt(0, out.size() - start).array());
    Files.write(file, out.toByteArray());
  }

  private static void add(Group row, String value) {
    switch (row.getType().getType(0).asPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> row.add(0, Integer.parseInt(value));
      case INT64 -> row.add(0, Long.parseLong(value));
      default -> row.add(0, Binary.fromConstantByteArray(HexFormat.of().parseHex(value)));
    }
  }

  private void write(String column, Consumer<Group> fill) throws IOException {
    write(column, List.of(fill));
  }

  private void write(String column, List<Consumer<Group>> rows) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + column + " }");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .build()) {
      for (Consumer<Group> fill : rows) {
        Group row = new SimpleGroup(schema);
        fill.accept(row);
        writer.write(row);
      }
    }
  }

  private String read(Type type) throws IOException {
    return String.valueOf(read(Field.optional(1, "x", type), Constant.TRUE).get(0).get(0));
  }

  private List<List<@Nullable Object>> read(Field column, Expression filter) throws IOException {
    Schema schema = Schema.of(column);
    ContentFile content =
        ContentFile.builder(FileContent.DATA, file.toString(), 0, PartitionTuple.EMPTY)
            .sizeBytes(Files.size(file))
            .build();
    FileRequest request =
        new FileRequest(
            Storage.local(),
            content,
            0,
            content.sizeBytes(),
            NameMapping.of(schema),
            FileOrigin.FOREIGN_BY_NAME,
            Map.of(),
            0);
    DataFileReader reader =
        new DataFileReader(schema, new FieldHistory(List.of()), new ReadCounters());
    return Batches.rowsOf(schema, reader.open(request, filter, Deletes.NONE));
  }
}
