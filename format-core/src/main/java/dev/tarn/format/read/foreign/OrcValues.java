package dev.tarn.format.read.foreign;

import dev.tarn.format.schema.Type.Kind;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.jspecify.annotations.Nullable;

/** Takes single values out of ORC's vectors. */
final class OrcValues {
  private OrcValues() {}

  static @Nullable Object get(Binding binding, ColumnVector vector, int index) {
    FileColumn column = binding.column();
    int row = vector.isRepeating ? 0 : index;
    if (column == null || (!vector.noNulls && vector.isNull[row])) {
      return binding.standIn();
    }
    return switch (binding.field().type().kind()) {
      case UNKNOWN -> null;
      case BOOLEAN -> ((LongColumnVector) vector).vector[row] != 0;
      case FLOAT -> (float) ((DoubleColumnVector) vector).vector[row];
      case DOUBLE -> ((DoubleColumnVector) vector).vector[row];
      case INT, LONG, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          vector instanceof TimestampColumnVector timestamps
              ? timestamp(binding.field().type().kind(), column, timestamps, row)
              : binding.fromWhole(((LongColumnVector) vector).vector[row], column);
      case DECIMAL -> ((DecimalColumnVector) vector).vector[row].getHiveDecimal().bigDecimalValue();
      case STRING, BINARY, FIXED, UUID, GEOMETRY, GEOGRAPHY ->
          binding.fromBytes(bytes(vector, row));
      case VARIANT ->
          List.of(
              ByteBuffer.wrap(bytes(field(vector, column.indexOf("metadata")), row)),
              ByteBuffer.wrap(bytes(field(vector, column.indexOf("value")), row)));
      case STRUCT -> binding.struct(child -> get(child, field(vector, child.index()), row));
      case LIST -> list(binding.children().get(0), (ListColumnVector) vector, row);
      case MAP -> map(binding.children(), (MapColumnVector) vector, row);
    };
  }

  private static Object timestamp(
      Kind wanted, FileColumn column, TimestampColumnVector vector, int row) {
    Instant instant =
        Instant.ofEpochSecond(Math.floorDiv(vector.time[row], 1000), vector.nanos[row]);
    boolean zoned = wanted == Kind.TIMESTAMPTZ || wanted == Kind.TIMESTAMPTZ_NS;
    if (zoned && column.kind() == Kind.TIMESTAMP_NS) {
      // Spark and Hive store an instant as the JVM's wall-clock time, and read it back so.
      instant =
          LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
              .atZone(ZoneId.systemDefault())
              .toInstant();
    }
    int nanosPerUnit = wanted == Kind.TIMESTAMP || wanted == Kind.TIMESTAMPTZ ? 1000 : 1;
    return Math.addExact(
        Math.multiplyExact(instant.getEpochSecond(), 1_000_000_000 / nanosPerUnit),
        instant.getNano() / nanosPerUnit);
  }

  private static ColumnVector field(ColumnVector struct, int index) {
    return ((StructColumnVector) struct).fields[index];
  }

  private static byte[] bytes(ColumnVector vector, int index) {
    BytesColumnVector bytes = (BytesColumnVector) vector;
    int row = vector.isRepeating ? 0 : index;
    // An empty value may have no array.
    return bytes.length[row] == 0
        ? new byte[0]
        : Arrays.copyOfRange(
            bytes.vector[row], bytes.start[row], bytes.start[row] + bytes.length[row]);
  }

  private static List<@Nullable Object> list(Binding element, ListColumnVector lists, int row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < lists.lengths[row]; i++) {
      values.add(get(element, lists.child, (int) lists.offsets[row] + i));
    }
    return values;
  }

  private static Map<?, ?> map(List<Binding> parts, MapColumnVector maps, int row) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < maps.lengths[row]; i++) {
      int entry = (int) maps.offsets[row] + i;
      entries.put(get(parts.get(0), maps.keys, entry), get(parts.get(1), maps.values, entry));
    }
    return entries;
  }
}
