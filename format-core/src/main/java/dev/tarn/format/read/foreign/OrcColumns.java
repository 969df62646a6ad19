package dev.tarn.format.read.foreign;

import dev.tarn.format.schema.Type.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;

/** Reads an ORC schema as columns, with the attributes that Iceberg and Spark put in it. */
final class OrcColumns {
  private static final int MICRO_DIGITS = 6;

  private OrcColumns() {}

  static FileColumn of(TypeDescription type) {
    return switch (type.getCategory()) {
      case BOOLEAN -> FileColumn.of(Kind.BOOLEAN);
      case BYTE, SHORT, INT -> FileColumn.of(Kind.INT);
      case LONG -> whole(type);
      case FLOAT -> FileColumn.of(Kind.FLOAT);
      case DOUBLE -> FileColumn.of(Kind.DOUBLE);
      case DECIMAL -> FileColumn.decimal(type.getPrecision(), type.getScale());
      case DATE -> FileColumn.of(Kind.DATE);
      case TIMESTAMP -> FileColumn.of(Kind.TIMESTAMP_NS);
      case TIMESTAMP_INSTANT -> FileColumn.of(Kind.TIMESTAMPTZ_NS);
      case STRING, CHAR, VARCHAR -> FileColumn.of(Kind.STRING);
      case BINARY -> FileColumn.of(Kind.BINARY);
      case STRUCT -> nested(Kind.STRUCT, type, type.getFieldNames());
      case LIST -> nested(Kind.LIST, type, List.of("element"));
      case MAP -> nested(Kind.MAP, type, List.of("key", "value"));
      default -> FileColumn.of(null);
    };
  }

  private static FileColumn whole(TypeDescription type) {
    if ("TIME".equals(type.getAttributeValue("iceberg.long-type"))) {
      return FileColumn.scaled(Kind.TIME, MICRO_DIGITS);
    }
    return "timestamp_ntz".equals(type.getAttributeValue("spark.sql.catalyst.type"))
        ? FileColumn.scaled(Kind.TIMESTAMP, MICRO_DIGITS)
        : FileColumn.of(Kind.LONG);
  }

  private static FileColumn nested(Kind kind, TypeDescription type, List<String> names) {
    return FileColumn.nested(
        kind,
        IntStream.range(0, names.size())
            .mapToObj(i -> child(type.getChildren().get(i), names.get(i)))
            .toList());
  }

  private static FileColumn child(TypeDescription type, String name) {
    String id = type.getAttributeValue("iceberg.id");
    return of(type).named(name, id == null ? null : Integer.valueOf(id));
  }
}
