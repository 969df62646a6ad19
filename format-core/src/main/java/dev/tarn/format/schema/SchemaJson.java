package dev.tarn.format.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Schemas and types in the spec's JSON form (Appendix C). */
public final class SchemaJson {
  private static final Pattern DECIMAL =
      Pattern.compile("decimal\\(\\s*(\\d{1,9})\\s*,\\s*(\\d{1,9})\\s*\\)");
  private static final Pattern FIXED = Pattern.compile("fixed\\[\\s*(\\d{1,9})\\s*]");
  private static final Pattern GEOSPATIAL =
      Pattern.compile("(?i)(geometry|geography)\\s*+(?:\\(([^,]*)(?:,(.*))?\\))?");
  private static final Map<String, Primitive> PRIMITIVES =
      Arrays.stream(Primitive.values())
          .collect(Collectors.toMap(Primitive::toString, Function.identity()));

  private SchemaJson() {}

  public static String toJson(Schema schema) {
    return Json.toString(out -> write(out, schema));
  }

  public static Schema fromJson(String json) {
    return read(Json.parse(json));
  }

  public static void write(JsonGenerator out, Schema schema) throws IOException {
    out.writeStartObject();
    out.writeStringField("type", "struct");
    out.writeNumberField("schema-id", schema.id());
    if (!schema.identifierFieldIds().isEmpty()) {
      Json.writeList(
          out, "identifier-field-ids", schema.identifierFieldIds(), JsonGenerator::writeNumber);
    }
    Json.writeList(out, "fields", schema.fields(), SchemaJson::writeField);
    out.writeEndObject();
  }

  public static Schema read(JsonNode node) {
    Json.required(node, "fields");
    return new Schema(
        node.path("schema-id").asInt(0),
        Json.list(node, "fields", SchemaJson::readField),
        Json.list(node, "identifier-field-ids", JsonNode::asInt));
  }

  /** Parses the name of a type that is not nested, such as {@code decimal(9, 2)}. */
  public static Type parseType(String name) {
    String lowerCase = name.strip().toLowerCase(Locale.ROOT);
    Primitive primitive = PRIMITIVES.get(lowerCase);
    if (primitive != null) {
      return primitive;
    }
    Matcher decimal = DECIMAL.matcher(lowerCase);
    if (decimal.matches()) {
      return new DecimalType(
          Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    Matcher fixed = FIXED.matcher(lowerCase);
    if (fixed.matches()) {
      return new FixedType(Integer.parseInt(fixed.group(1)));
    }
    Matcher geospatial = GEOSPATIAL.matcher(name.strip());
    if (geospatial.matches()) {
      String crs = orDefault(geospatial.group(2), GeometryType.DEFAULT_CRS);
      return lowerCase.startsWith("geometry")
          ? new GeometryType(crs)
          : new GeographyType(
              crs,
              orDefault(geospatial.group(3), GeographyType.DEFAULT_ALGORITHM)
                  .toLowerCase(Locale.ROOT));
    }
    throw SchemaErrors.malformed("'%s' is not a type of format versions 1 to 3.".formatted(name));
  }

  static void writeField(JsonGenerator out, Field field) throws IOException {
    out.writeStartObject();
    out.writeNumberField("id", field.id());
    out.writeStringField("name", field.name());
    out.writeBooleanField("required", field.required());
    writeType(out, "type", field.type());
    Json.writeIfPresent(out, "doc", field.doc());
    writeDefault(out, "initial-default", field.type(), field.initialDefault());
    writeDefault(out, "write-default", field.type(), field.writeDefault());
    out.writeEndObject();
  }

  static Field readField(JsonNode node) {
    Type type = readType(node, "type");
    return new Field(
        Json.intValue(node, "id"),
        Json.string(node, "name"),
        type,
        Json.booleanValue(node, "required"),
        Json.stringOrNull(node, "doc"),
        ValueJson.read(type, node.path("initial-default")),
        ValueJson.read(type, node.path("write-default")));
  }

  private static void writeDefault(JsonGenerator out, String key, Type type, @Nullable Object value)
      throws IOException {
    if (value != null) {
      out.writeFieldName(key);
      ValueJson.write(out, type, value);
    }
  }

  private static void writeType(JsonGenerator out, String key, Type type) throws IOException {
    if (!type.isNested()) {
      out.writeStringField(key, type.toString());
      return;
    }
    out.writeObjectFieldStart(key);
    out.writeStringField("type", type.kind().name().toLowerCase(Locale.ROOT));
    if (type instanceof StructType) {
      Json.writeList(out, "fields", type.fields(), SchemaJson::writeField);
    } else {
      for (Field part : type.fields()) {
        out.writeNumberField(part.name() + "-id", part.id());
        writeType(out, part.name(), part.type());
        if (!part.name().equals("key")) {
          out.writeBooleanField(part.name() + "-required", part.required());
        }
      }
    }
    out.writeEndObject();
  }

  private static Type readType(JsonNode parent, String key) {
    JsonNode node = Json.required(parent, key);
    if (node.isTextual()) {
      return parseType(node.textValue());
    }
    String kind = Json.string(node, "type");
    return switch (kind) {
      case "struct" -> new StructType(Json.list(node, "fields", SchemaJson::readField));
      case "list" ->
          ListType.of(
              Json.intValue(node, "element-id"),
              readType(node, "element"),
              Json.booleanValue(node, "element-required"));
      case "map" ->
          MapType.of(
              Json.intValue(node, "key-id"),
              readType(node, "key"),
              Json.intValue(node, "value-id"),
              readType(node, "value"),
              Json.booleanValue(node, "value-required"));
      default -> throw SchemaErrors.malformed("'%s' is not a nested type.".formatted(kind));
    };
  }

  private static String orDefault(@Nullable String parameter, String fallback) {
    return parameter == null || parameter.isBlank() ? fallback : parameter.strip();
  }
}
