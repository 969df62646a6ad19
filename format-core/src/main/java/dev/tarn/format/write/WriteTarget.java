package dev.tarn.format.write;

import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortField;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.storage.Storage;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a task needs to write files for a table.
 *
 * @param schema the columns of each batch, in order
 * @param properties the table's, with the write's own options laid over them
 * @param sortOrderId the order that the caller promises the rows are in
 * @param sortColumns the sources of the table's sort order, which always get bounds
 */
public record WriteTarget(
    Storage storage,
    String tableLocation,
    FileContent content,
    Schema schema,
    PartitionSpec spec,
    StructType partitionType,
    Map<String, String> properties,
    int sortOrderId,
    List<Integer> sortColumns,
    String fileNamePrefix)
    implements Serializable {

  public WriteTarget {
    properties = Map.copyOf(properties);
    sortColumns = List.copyOf(sortColumns);
  }

  /** Unsorted data files in the table's current schema and spec. */
  public static WriteTarget of(TableMetadata table, Storage storage) {
    return of(table, storage, table.spec());
  }

  /** Unsorted data files in the table's current schema and any of its specs. */
  public static WriteTarget of(TableMetadata table, Storage storage, PartitionSpec spec) {
    return new WriteTarget(
        storage,
        table.location(),
        FileContent.DATA,
        table.schema(),
        spec,
        table.partitionType(spec),
        table.properties(),
        SortOrder.UNSORTED.id(),
        table.sortOrder().fields().stream().map(SortField::sourceId).toList(),
        "");
  }

  public WriteTarget withSchema(Schema columns) {
    return with(content, columns, properties, sortOrderId);
  }

  /** Batches end with {@code _row_id} and {@code _last_updated_sequence_number}. */
  public WriteTarget withRowLineage() {
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.add(MetadataColumns.ROW_ID);
    fields.add(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
    return withSchema(schema.withFields(fields));
  }

  public WriteTarget withProperties(Map<String, String> overrides) {
    Map<String, String> merged = new HashMap<>(properties);
    merged.putAll(overrides);
    return with(content, schema, merged, sortOrderId);
  }

  public WriteTarget withSortOrderId(int id) {
    return with(content, schema, properties, id);
  }

  public WriteTarget withFileNamePrefix(String prefix) {
    return new WriteTarget(
        storage,
        tableLocation,
        content,
        schema,
        spec,
        partitionType,
        properties,
        sortOrderId,
        sortColumns,
        prefix);
  }

  /** Position delete files, whose batches are shaped as the spec says. */
  public WriteTarget forPositionDeletes() {
    return with(
        FileContent.POSITION_DELETES, MetadataColumns.POSITION_DELETE_SCHEMA, properties, 0);
  }

  private WriteTarget with(
      FileContent newContent, Schema columns, Map<String, String> newProperties, int orderId) {
    return new WriteTarget(
        storage,
        tableLocation,
        newContent,
        columns,
        spec,
        partitionType,
        newProperties,
        orderId,
        sortColumns,
        fileNamePrefix);
  }
}
