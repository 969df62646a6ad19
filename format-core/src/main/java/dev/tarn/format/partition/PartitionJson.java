package dev.tarn.format.partition;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.schema.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Partition specs and sort orders in the spec's JSON form (Appendix C). */
public final class PartitionJson {
  private PartitionJson() {}

  public static void writeSpec(JsonGenerator out, PartitionSpec spec) throws IOException {
    out.writeStartObject();
    out.writeNumberField("spec-id", spec.id());
    out.writeFieldName("fields");
    writeFields(out, spec);
    out.writeEndObject();
  }

  /** Writes the bare array of fields, as in a manifest's header. */
  public static void writeFields(JsonGenerator out, PartitionSpec spec) throws IOException {
    Json.writeArray(out, spec.fields(), PartitionJson::writeField);
  }

  public static String fieldsToJson(PartitionSpec spec) {
    return Json.toString(out -> writeFields(out, spec));
  }

  public static PartitionSpec readSpec(JsonNode node) {
    return readFields(Json.intValue(node, "spec-id"), Json.required(node, "fields"));
  }

  /**
   * Reads a bare array of fields. Early version 1 writers left out their ids, which then count from
   * 1000.
   */
  public static PartitionSpec readFields(int specId, JsonNode array) {
    List<PartitionField> fields = new ArrayList<>();
    for (JsonNode node : array) {
      int fieldId = node.path("field-id").asInt(PartitionSpec.FIRST_FIELD_ID + fields.size());
      fields.add(
          new PartitionField(
              sourceIds(node).get(0), fieldId, Json.string(node, "name"), readTransform(node)));
    }
    return new PartitionSpec(specId, fields);
  }

  public static void writeSortOrder(JsonGenerator out, SortOrder order) throws IOException {
    out.writeStartObject();
    out.writeNumberField("order-id", order.id());
    Json.writeList(out, "fields", order.fields(), PartitionJson::writeSortField);
    out.writeEndObject();
  }

  public static SortOrder readSortOrder(JsonNode node) {
    return new SortOrder(
        Json.intValue(node, "order-id"), Json.list(node, "fields", PartitionJson::readSortField));
  }

  private static void writeField(JsonGenerator out, PartitionField field) throws IOException {
    out.writeStartObject();
    out.writeStringField("name", field.name());
    writeTransform(out, field.transform(), field.sourceId());
    out.writeNumberField("field-id", field.fieldId());
    out.writeEndObject();
  }

  private static void writeSortField(JsonGenerator out, SortField field) throws IOException {
    out.writeStartObject();
    writeTransform(out, field.transform(), field.sourceId());
    out.writeStringField("direction", field.ascending() ? "asc" : "desc");
    out.writeStringField("null-order", field.nullsFirst() ? "nulls-first" : "nulls-last");
    out.writeEndObject();
  }

  private static SortField readSortField(JsonNode node) {
    return new SortField(
        sourceIds(node).get(0),
        readTransform(node),
        Json.string(node, "direction").equalsIgnoreCase("asc"),
        Json.string(node, "null-order").equalsIgnoreCase("nulls-first"));
  }

  private static void writeTransform(JsonGenerator out, Transform transform, int sourceId)
      throws IOException {
    out.writeStringField("transform", transform.toString());
    if (transform instanceof Transform.Unknown unknown && !unknown.sourceIds().isEmpty()) {
      Json.writeList(out, "source-ids", unknown.sourceIds(), JsonGenerator::writeNumber);
    } else {
      out.writeNumberField("source-id", sourceId);
    }
  }

  private static Transform readTransform(JsonNode node) {
    String name = Json.string(node, "transform");
    List<Integer> sourceIds = sourceIds(node);
    // The spec defines no transform of several columns, whatever its name.
    return sourceIds.size() > 1 ? new Transform.Unknown(name, sourceIds) : Transform.parse(name);
  }

  private static List<Integer> sourceIds(JsonNode node) {
    List<Integer> ids = Json.list(node, "source-ids", JsonNode::asInt);
    return ids.isEmpty() ? List.of(Json.intValue(node, "source-id")) : ids;
  }
}
