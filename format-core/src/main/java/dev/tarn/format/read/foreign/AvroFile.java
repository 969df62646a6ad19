package dev.tarn.format.read.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.format.schema.Values;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.io.InputFile;
import org.jspecify.annotations.Nullable;

/** The rows of an Avro container file. */
final class AvroFile implements RowFile {
  private static final int BUFFER_BYTES = 1 << 20;

  private final DataFileStream<GenericRecord> records;
  private @Nullable GenericRecord current;

  private AvroFile(DataFileStream<GenericRecord> records) {
    this.records = records;
  }

  static RowFile open(InputFile file) throws IOException {
    InputStream in = new BufferedInputStream(file.newStream(), BUFFER_BYTES);
    try {
      return new AvroFile(new DataFileStream<>(in, new GenericDatumReader<>()));
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public FileColumn schema() {
    return AvroColumns.of(records.getSchema());
  }

  @Override
  public long countRows() {
    long rows = 0;
    try {
      while (records.hasNext()) {
        rows += records.getBlockCount();
        records.nextBlock();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  @Override
  public void select(Binding root) {
    // A row's columns are stored together, so all must be passed over anyway.
  }

  @Override
  public boolean next() {
    current = records.hasNext() ? records.next() : null;
    return current != null;
  }

  @Override
  public @Nullable Object value(Binding column) {
    return convert(column, requireNonNull(current).get(column.index()));
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static @Nullable Object convert(Binding binding, @Nullable Object datum) {
    FileColumn column = binding.column();
    if (datum == null || column == null) {
      return binding.standIn();
    }
    return switch (binding.field().type().kind()) {
      case BOOLEAN, FLOAT, DOUBLE, UNKNOWN -> datum;
      case INT, LONG, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          binding.fromWhole(((Number) datum).longValue(), column);
      case STRING, BINARY, FIXED, UUID, DECIMAL, GEOMETRY, GEOGRAPHY ->
          binding.fromBytes(bytes(datum));
      case VARIANT ->
          List.of(
              ByteBuffer.wrap(bytes(((GenericRecord) datum).get("metadata"))),
              ByteBuffer.wrap(bytes(((GenericRecord) datum).get("value"))));
      case STRUCT ->
          binding.struct(child -> convert(child, ((GenericRecord) datum).get(child.index())));
      case LIST -> list(binding.children().get(0), (List<?>) datum);
      case MAP -> map(binding.children().get(0), binding.children().get(1), datum);
    };
  }

  private static List<@Nullable Object> list(Binding element, List<?> stored) {
    List<@Nullable Object> values = new ArrayList<>(stored.size());
    stored.forEach(datum -> values.add(convert(element, datum)));
    return values;
  }

  private static Map<?, ?> map(Binding key, Binding value, Object stored) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    if (stored instanceof Map<?, ?> byString) {
      byString.forEach((name, datum) -> entries.put(convert(key, name), convert(value, datum)));
    } else {
      for (Object element : (List<?>) stored) {
        GenericRecord pair = (GenericRecord) element;
        entries.put(convert(key, pair.get(0)), convert(value, pair.get(1)));
      }
    }
    return entries;
  }

  private static byte[] bytes(Object datum) {
    if (datum instanceof ByteBuffer buffer) {
      return Values.toArray(buffer);
    }
    return datum instanceof GenericFixed fixed ? fixed.bytes() : datum.toString().getBytes(UTF_8);
  }
}
