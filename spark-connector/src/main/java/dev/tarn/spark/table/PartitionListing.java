package dev.tarn.spark.table;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.SparkValues;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.catalog.SupportsPartitionManagement;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * SHOW PARTITIONS. A partition exists while it has files, so none can be added or dropped by name.
 */
interface PartitionListing extends SupportsPartitionManagement {
  TableHandle handle();

  /** Time transforms are shown as text, such as {@code 2024-03}, and not as counts since 1970. */
  @Override
  default StructType partitionSchema() {
    Schema schema = handle().metadata().schema();
    return SparkTypes.toSpark(
        currentFields().stream()
            .map(
                field ->
                    field.transform() instanceof TimeTransform
                        ? field.resultField(schema).withType(Primitive.STRING)
                        : field.resultField(schema))
            .toList());
  }

  /**
   * The values of today's partition fields. A file from before a field was added counts as null
   * there.
   */
  @Override
  default InternalRow[] listPartitionIdentifiers(String[] names, InternalRow wanted) {
    TableHandle table = handle().inSession();
    TableMetadata metadata = table.metadata();
    PartitionSpec spec = new PartitionSpec(metadata.defaultSpecId(), currentFields());
    Schema type = Schema.of(spec.partitionType(metadata.schema()).fields());
    StructType rowType = partitionSchema();
    return TableScan.of(table.storage(), metadata, table.snapshot().orElse(null))
        .plan()
        .tasks()
        .stream()
        .map(
            task ->
                task.file().partition().as(metadata.spec(task.file().specId()), type.asStruct()))
        .distinct()
        .map(tuple -> toRow(spec, type, tuple))
        .filter(
            row ->
                IntStream.range(0, names.length)
                    .allMatch(
                        i -> {
                          int position = rowType.fieldIndex(names[i]);
                          DataType valueType = rowType.fields()[position].dataType();
                          return Objects.deepEquals(
                              row.get(position, valueType), wanted.get(i, valueType));
                        }))
        .toArray(InternalRow[]::new);
  }

  @Override
  default Map<String, String> loadPartitionMetadata(InternalRow partition) {
    return Map.of();
  }

  @Override
  default void createPartition(InternalRow partition, Map<String, String> properties) {
    throw byRowsOnly("INSERT rows, or CALL add_files");
  }

  @Override
  default boolean dropPartition(InternalRow partition) {
    throw byRowsOnly("Use DELETE FROM ... WHERE");
  }

  @Override
  default boolean truncatePartition(InternalRow partition) {
    return dropPartition(partition);
  }

  @Override
  default void replacePartitionMetadata(InternalRow partition, Map<String, String> properties) {
    throw byRowsOnly("Set properties on the table");
  }

  private List<PartitionField> currentFields() {
    return handle().metadata().spec().fields().stream().filter(field -> !field.isVoid()).toList();
  }

  private static InternalRow toRow(PartitionSpec spec, Schema type, PartitionTuple tuple) {
    @Nullable Object[] values = new Object[tuple.size()];
    for (int i = 0; i < values.length; i++) {
      Object value = tuple.get(i);
      Type valueType = type.fields().get(i).type();
      values[i] =
          value != null && spec.fields().get(i).transform() instanceof TimeTransform time
              ? UTF8String.fromString(time.describe(valueType, value))
              : SparkValues.toSpark(valueType, value);
    }
    return new GenericInternalRow(values);
  }

  private TarnException byRowsOnly(String fix) {
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "The partitions of %s follow from its rows and cannot be changed by name. %s instead."
            .formatted(handle().name(), fix));
  }
}
