package dev.tarn.format.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values in the spec's JSON form (Appendix D), which column defaults use. */
public final class ValueJson {
  private ValueJson() {}

  public static void write(JsonGenerator out, Type type, @Nullable Object value)
      throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (type instanceof StructType struct) {
      writeStruct(out, struct, (Map<?, ?>) value);
    } else if (type instanceof ListType list) {
      writeAll(out, list.element().type(), (List<?>) value);
    } else if (type instanceof MapType map) {
      out.writeStartObject();
      out.writeFieldName("keys");
      writeAll(out, map.key().type(), ((Map<?, ?>) value).keySet());
      out.writeFieldName("values");
      writeAll(out, map.value().type(), ((Map<?, ?>) value).values());
      out.writeEndObject();
    } else {
      switch (type.kind()) {
        case BOOLEAN, INT, LONG, FLOAT, DOUBLE -> out.writeObject(value);
        default -> out.writeString(ValueText.format(type, value));
      }
    }
  }

  /** Reads a value, or null from a null or missing node. */
  public static @Nullable Object read(Type type, JsonNode node) {
    if (node.isNull() || node.isMissingNode()) {
      return null;
    }
    if (type instanceof StructType struct) {
      Map<Integer, @Nullable Object> values = new LinkedHashMap<>();
      for (Field field : struct.fields()) {
        String key = Integer.toString(field.id());
        if (node.has(key)) {
          values.put(field.id(), read(field.type(), node.get(key)));
        }
      }
      return Collections.unmodifiableMap(values);
    }
    if (type instanceof ListType list) {
      List<@Nullable Object> elements = new ArrayList<>();
      node.forEach(element -> elements.add(read(list.element().type(), element)));
      return Collections.unmodifiableList(elements);
    }
    if (type instanceof MapType map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < node.path("keys").size(); i++) {
        entries.put(
            read(map.key().type(), node.path("keys").path(i)),
            read(map.value().type(), node.path("values").path(i)));
      }
      return Collections.unmodifiableMap(entries);
    }
    return ValueText.parse(type, node.asText());
  }

  private static void writeStruct(JsonGenerator out, StructType struct, Map<?, ?> values)
      throws IOException {
    out.writeStartObject();
    for (Field field : struct.fields()) {
      if (values.containsKey(field.id())) {
        out.writeFieldName(Integer.toString(field.id()));
        write(out, field.type(), values.get(field.id()));
      }
    }
    out.writeEndObject();
  }

  private static void writeAll(JsonGenerator out, Type type, Collection<?> values)
      throws IOException {
    out.writeStartArray();
    for (Object value : values) {
      write(out, type, value);
    }
    out.writeEndArray();
  }
}
