package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.HistoryJson;
import dev.tarn.format.metadata.Requirement;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.partition.PartitionJson;
import dev.tarn.format.schema.Json;
import dev.tarn.format.schema.SchemaJson;
import java.io.IOException;

/** Names, requirements and updates as the REST protocol spells them. */
final class CommitJson {
  private CommitJson() {}

  static TableName readName(JsonNode node) {
    return new TableName(Json.list(node, "namespace", JsonNode::asText), Json.string(node, "name"));
  }

  static void writeName(JsonGenerator out, String key, TableName name) throws IOException {
    out.writeObjectFieldStart(key);
    Json.writeList(out, "namespace", name.namespace(), JsonGenerator::writeString);
    out.writeStringField("name", name.name());
    out.writeEndObject();
  }

  static void writeRequirement(JsonGenerator out, Requirement requirement) throws IOException {
    out.writeStartObject();
    if (requirement instanceof Requirement.Absent) {
      out.writeStringField("type", "assert-create");
    } else if (requirement instanceof Requirement.Uuid uuid) {
      out.writeStringField("type", "assert-table-uuid");
      out.writeStringField("uuid", uuid.uuid());
    } else if (requirement instanceof Requirement.RefAt ref) {
      out.writeStringField("type", "assert-ref-snapshot-id");
      out.writeStringField("ref", ref.name());
      out.writeObjectField("snapshot-id", ref.snapshotId());
    } else if (requirement instanceof Requirement.LastFieldId last) {
      assertId(out, "last-assigned-field-id", last.id());
    } else if (requirement instanceof Requirement.CurrentSchemaId schema) {
      assertId(out, "current-schema-id", schema.id());
    } else if (requirement instanceof Requirement.LastPartitionId last) {
      assertId(out, "last-assigned-partition-id", last.id());
    } else if (requirement instanceof Requirement.DefaultSpecId spec) {
      assertId(out, "default-spec-id", spec.id());
    } else if (requirement instanceof Requirement.DefaultSortOrderId order) {
      assertId(out, "default-sort-order-id", order.id());
    } else {
      throw new IllegalArgumentException("Unknown requirement " + requirement);
    }
    out.writeEndObject();
  }

  static void writeChange(JsonGenerator out, Change change) throws IOException {
    out.writeStartObject();
    if (!writeLayoutChange(out, change) && !writeHistoryChange(out, change)) {
      writeTableChange(out, change);
    }
    out.writeEndObject();
  }

  private static boolean writeLayoutChange(JsonGenerator out, Change change) throws IOException {
    if (change instanceof Change.AddSchema add) {
      SchemaJson.write(action(out, "add-schema", "schema"), add.schema());
    } else if (change instanceof Change.SetCurrentSchema set) {
      action(out, "set-current-schema", "schema-id").writeNumber(set.schemaId());
    } else if (change instanceof Change.RemoveSchemas remove) {
      action(out, "remove-schemas", "schema-ids").writeObject(remove.schemaIds());
    } else if (change instanceof Change.AddSpec add) {
      PartitionJson.writeSpec(action(out, "add-spec", "spec"), add.spec());
    } else if (change instanceof Change.SetDefaultSpec set) {
      action(out, "set-default-spec", "spec-id").writeNumber(set.specId());
    } else if (change instanceof Change.RemoveSpecs remove) {
      action(out, "remove-partition-specs", "spec-ids").writeObject(remove.specIds());
    } else if (change instanceof Change.AddSortOrder add) {
      PartitionJson.writeSortOrder(action(out, "add-sort-order", "sort-order"), add.sortOrder());
    } else if (change instanceof Change.SetDefaultSortOrder set) {
      action(out, "set-default-sort-order", "sort-order-id").writeNumber(set.sortOrderId());
    } else {
      return false;
    }
    return true;
  }

  private static boolean writeHistoryChange(JsonGenerator out, Change change) throws IOException {
    if (change instanceof Change.AddSnapshot add) {
      HistoryJson.writeSnapshot(action(out, "add-snapshot", "snapshot"), add.snapshot());
    } else if (change instanceof Change.RemoveSnapshots remove) {
      action(out, "remove-snapshots", "snapshot-ids").writeObject(remove.snapshotIds());
    } else if (change instanceof Change.SetRef set) {
      action(out, "set-snapshot-ref", "ref-name").writeString(set.name());
      HistoryJson.writeRefFields(out, set.ref());
    } else if (change instanceof Change.RemoveRef remove) {
      action(out, "remove-snapshot-ref", "ref-name").writeString(remove.name());
    } else if (change instanceof Change.SetStatistics set) {
      HistoryJson.writeStatistics(action(out, "set-statistics", "statistics"), set.file());
    } else if (change instanceof Change.RemoveStatistics remove) {
      action(out, "remove-statistics", "snapshot-id").writeNumber(remove.snapshotId());
    } else if (change instanceof Change.SetPartitionStatistics set) {
      HistoryJson.writePartitionStatistics(
          action(out, "set-partition-statistics", "partition-statistics"), set.file());
    } else if (change instanceof Change.RemovePartitionStatistics remove) {
      action(out, "remove-partition-statistics", "snapshot-id").writeNumber(remove.snapshotId());
    } else {
      return false;
    }
    return true;
  }

  private static void writeTableChange(JsonGenerator out, Change change) throws IOException {
    if (change instanceof Change.AssignUuid assign) {
      action(out, "assign-uuid", "uuid").writeString(assign.uuid());
    } else if (change instanceof Change.UpgradeFormatVersion upgrade) {
      action(out, "upgrade-format-version", "format-version").writeNumber(upgrade.formatVersion());
    } else if (change instanceof Change.SetLocation set) {
      action(out, "set-location", "location").writeString(set.location());
    } else if (change instanceof Change.SetProperties set) {
      action(out, "set-properties", "updates").writeObject(set.properties());
    } else if (change instanceof Change.RemoveProperties remove) {
      action(out, "remove-properties", "removals").writeObject(remove.keys());
    } else {
      throw new IllegalArgumentException("Unknown change " + change.getClass());
    }
  }

  /** Names the action and its one argument, whose value comes next. */
  static JsonGenerator action(JsonGenerator out, String action, String argument)
      throws IOException {
    out.writeStringField("action", action);
    out.writeFieldName(argument);
    return out;
  }

  private static void assertId(JsonGenerator out, String key, int id) throws IOException {
    out.writeStringField("type", "assert-" + key);
    out.writeNumberField(key, id);
  }
}
