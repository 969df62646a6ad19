package dev.tarn.format.manifest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The Avro schemas that Tarn writes, as text. The writers follow the order of the fields here. */
final class ManifestSchemas {
  private static final String INT = "\"int\"";
  private static final String LONG = "\"long\"";
  private static final String BYTES = "\"bytes\"";
  private static final String STRING = "\"string\"";
  private static final String BOOLEAN = "\"boolean\"";

  private record Shape(int formatVersion, StructType partitionType) {}

  private static final Cache<Shape, String> ENTRIES =
      Caffeine.newBuilder().maximumSize(256).executor(Runnable::run).build();
  private static final List<String> LISTS = List.of(buildList(1), buildList(2), buildList(3));

  private ManifestSchemas() {}

  static String entry(int formatVersion, StructType partitionType) {
    return ENTRIES.get(new Shape(formatVersion, partitionType), ManifestSchemas::buildEntry);
  }

  static String list(int formatVersion) {
    return LISTS.get(formatVersion - 1);
  }

  private static String buildEntry(Shape shape) {
    List<String> fields = new ArrayList<>();
    fields.add(required(FieldIds.STATUS, "status", INT));
    if (shape.formatVersion == 1) {
      fields.add(required(FieldIds.SNAPSHOT_ID, "snapshot_id", LONG));
    } else {
      fields.add(optional(FieldIds.SNAPSHOT_ID, "snapshot_id", LONG));
      fields.add(optional(FieldIds.DATA_SEQUENCE_NUMBER, "sequence_number", LONG));
      fields.add(optional(FieldIds.FILE_SEQUENCE_NUMBER, "file_sequence_number", LONG));
    }
    fields.add(required(FieldIds.DATA_FILE, "data_file", record("r2", fileFields(shape))));
    return record("manifest_entry", fields);
  }

  private static List<String> fileFields(Shape shape) {
    List<String> fields = new ArrayList<>();
    if (shape.formatVersion > 1) {
      fields.add(required(FieldIds.CONTENT, "content", INT));
    }
    fields.add(required(FieldIds.FILE_PATH, "file_path", STRING));
    fields.add(required(FieldIds.FILE_FORMAT, "file_format", STRING));
    fields.add(required(FieldIds.PARTITION, "partition", partition(shape.partitionType)));
    fields.add(required(FieldIds.RECORD_COUNT, "record_count", LONG));
    fields.add(required(FieldIds.FILE_SIZE, "file_size_in_bytes", LONG));
    if (shape.formatVersion == 1) {
      fields.add(required(FieldIds.BLOCK_SIZE, "block_size_in_bytes", LONG));
    }
    fields.add(optional(FieldIds.COLUMN_SIZES, "column_sizes", map(117, LONG)));
    fields.add(optional(FieldIds.VALUE_COUNTS, "value_counts", map(119, LONG)));
    fields.add(optional(FieldIds.NULL_COUNTS, "null_value_counts", map(121, LONG)));
    fields.add(optional(FieldIds.NAN_COUNTS, "nan_value_counts", map(138, LONG)));
    fields.add(optional(FieldIds.LOWER_BOUNDS, "lower_bounds", map(126, BYTES)));
    fields.add(optional(FieldIds.UPPER_BOUNDS, "upper_bounds", map(129, BYTES)));
    fields.add(optional(FieldIds.KEY_METADATA, "key_metadata", BYTES));
    fields.add(optional(FieldIds.SPLIT_OFFSETS, "split_offsets", array(133, LONG)));
    fields.add(optional(FieldIds.SORT_ORDER_ID, "sort_order_id", INT));
    if (shape.formatVersion > 1) {
      fields.add(optional(FieldIds.EQUALITY_IDS, "equality_ids", array(136, INT)));
      fields.add(optional(FieldIds.REFERENCED_DATA_FILE, "referenced_data_file", STRING));
    }
    if (shape.formatVersion > 2) {
      fields.add(optional(FieldIds.FIRST_ROW_ID, "first_row_id", LONG));
      fields.add(optional(FieldIds.CONTENT_OFFSET, "content_offset", LONG));
      fields.add(optional(FieldIds.CONTENT_SIZE, "content_size_in_bytes", LONG));
    }
    return fields;
  }

  private static String partition(StructType type) {
    List<String> fields = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Field field : type.fields()) {
      String name = avroName(field.name());
      String unique = names.add(name) ? name : name + "_" + field.id();
      fields.add(optional(field.id(), unique, PartitionCodec.avroType(field)));
    }
    return record("r102", fields);
  }

  /** Avro allows only ASCII letters, digits and underscores, and no digit in front. */
  private static String avroName(String name) {
    StringBuilder result = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char next = name.charAt(i);
      if (next > 'z' || !(next == '_' || Character.isLetterOrDigit(next))) {
        result.append("_x").append(Integer.toHexString(next).toUpperCase(Locale.ROOT));
      } else {
        result.append(i == 0 && Character.isDigit(next) ? "_" : "").append(next);
      }
    }
    return result.toString();
  }

  private static String buildList(int formatVersion) {
    List<String> fields = new ArrayList<>();
    fields.add(required(FieldIds.MANIFEST_PATH, "manifest_path", STRING));
    fields.add(required(FieldIds.MANIFEST_LENGTH, "manifest_length", LONG));
    fields.add(required(FieldIds.SPEC_ID, "partition_spec_id", INT));
    if (formatVersion > 1) {
      fields.add(required(FieldIds.MANIFEST_CONTENT, "content", INT));
      fields.add(required(FieldIds.SEQUENCE_NUMBER, "sequence_number", LONG));
      fields.add(required(FieldIds.MIN_SEQUENCE_NUMBER, "min_sequence_number", LONG));
    }
    fields.add(required(FieldIds.ADDED_SNAPSHOT_ID, "added_snapshot_id", LONG));
    fields.add(required(FieldIds.ADDED_FILES, "added_files_count", INT));
    fields.add(required(FieldIds.EXISTING_FILES, "existing_files_count", INT));
    fields.add(required(FieldIds.DELETED_FILES, "deleted_files_count", INT));
    fields.add(required(FieldIds.ADDED_ROWS, "added_rows_count", LONG));
    fields.add(required(FieldIds.EXISTING_ROWS, "existing_rows_count", LONG));
    fields.add(required(FieldIds.DELETED_ROWS, "deleted_rows_count", LONG));
    List<String> summary =
        List.of(
            required(FieldIds.CONTAINS_NULL, "contains_null", BOOLEAN),
            optional(FieldIds.CONTAINS_NAN, "contains_nan", BOOLEAN),
            optional(FieldIds.LOWER_BOUND, "lower_bound", BYTES),
            optional(FieldIds.UPPER_BOUND, "upper_bound", BYTES));
    fields.add(optional(FieldIds.PARTITIONS, "partitions", array(508, record("r508", summary))));
    if (formatVersion > 2) {
      fields.add(optional(FieldIds.MANIFEST_FIRST_ROW_ID, "first_row_id", LONG));
    }
    return record("manifest_file", fields);
  }

  private static String required(int id, String name, String type) {
    return "{\"name\":\"" + name + "\",\"type\":" + type + ",\"field-id\":" + id + "}";
  }

  private static String optional(int id, String name, String type) {
    return required(id, name, "[\"null\"," + type + "],\"default\":null");
  }

  private static String record(String name, List<String> fields) {
    return "{\"type\":\"record\",\"name\":\"%s\",\"fields\":[%s]}"
        .formatted(name, String.join(",", fields));
  }

  private static String array(int elementId, String items) {
    return "{\"type\":\"array\",\"items\":" + items + ",\"element-id\":" + elementId + "}";
  }

  private static String map(int keyId, String values) {
    int valueId = keyId + 1;
    List<String> pair = List.of(required(keyId, "key", INT), required(valueId, "value", values));
    return "{\"type\":\"array\",\"logicalType\":\"map\",\"items\":%s}"
        .formatted(record("k" + keyId + "_v" + valueId, pair));
  }
}
