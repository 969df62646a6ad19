package dev.tarn.format.read.foreign;

import dev.tarn.format.schema.Type.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads an Avro schema as columns, with the ids that the spec's Appendix A puts in it. */
final class AvroColumns {
  private final Set<String> enclosingRecords = new HashSet<>();

  private AvroColumns() {}

  static FileColumn of(Schema schema) {
    return new AvroColumns().column(schema);
  }

  private FileColumn column(Schema schema) {
    String logical = Objects.requireNonNullElse(schema.getProp("logicalType"), "");
    return switch (schema.getType()) {
      case NULL -> FileColumn.of(Kind.UNKNOWN);
      case BOOLEAN -> FileColumn.of(Kind.BOOLEAN);
      case INT -> whole(Kind.INT, logical);
      case LONG -> whole(Kind.LONG, logical);
      case FLOAT -> FileColumn.of(Kind.FLOAT);
      case DOUBLE -> FileColumn.of(Kind.DOUBLE);
      case STRING, ENUM -> FileColumn.of(Kind.STRING);
      case BYTES, FIXED ->
          logical.equals("decimal")
              ? FileColumn.decimal(
                  Objects.requireNonNullElse(number(schema.getObjectProp("precision")), 0),
                  Objects.requireNonNullElse(number(schema.getObjectProp("scale")), 0))
              : FileColumn.of(Kind.BINARY);
      case UNION -> optional(schema);
      case RECORD -> struct(schema);
      case ARRAY -> array(schema, logical);
      case MAP ->
          FileColumn.nested(
              Kind.MAP,
              List.of(
                  FileColumn.of(Kind.STRING).named("key", number(schema.getObjectProp("key-id"))),
                  column(schema.getValueType())
                      .named("value", number(schema.getObjectProp("value-id")))));
    };
  }

  private static FileColumn whole(Kind plain, String logical) {
    int digits = logical.endsWith("millis") ? 3 : logical.endsWith("nanos") ? 9 : 6;
    if (logical.contains("timestamp-")) {
      return FileColumn.scaled(Kind.TIMESTAMP, digits);
    }
    return logical.startsWith("time-")
        ? FileColumn.scaled(Kind.TIME, digits)
        : FileColumn.of(logical.equals("date") ? Kind.DATE : plain);
  }

  private FileColumn optional(Schema union) {
    List<Schema> branches =
        union.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
    return branches.size() == 1 ? column(branches.get(0)) : FileColumn.of(null);
  }

  private FileColumn struct(Schema record) {
    // No table type contains itself.
    if (!enclosingRecords.add(record.getFullName())) {
      return FileColumn.of(null);
    }
    List<FileColumn> fields =
        record.getFields().stream()
            .map(
                field ->
                    column(field.schema())
                        .named(field.name(), number(field.getObjectProp("field-id"))))
            .toList();
    enclosingRecords.remove(record.getFullName());
    return FileColumn.nested(Kind.STRUCT, fields);
  }

  /** A map whose keys are not strings is an array of pairs. */
  private FileColumn array(Schema schema, String logical) {
    FileColumn element = column(schema.getElementType());
    return logical.equals("map") && element.children().size() == 2
        ? FileColumn.nested(Kind.MAP, element.children())
        : FileColumn.nested(
            Kind.LIST,
            List.of(element.named("element", number(schema.getObjectProp("element-id")))));
  }

  private static @Nullable Integer number(@Nullable Object property) {
    return property == null ? null : Integer.valueOf(property.toString());
  }
}
