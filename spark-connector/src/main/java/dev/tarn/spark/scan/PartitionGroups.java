package dev.tarn.spark.scan;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.scan.TaskPacker;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.convert.SparkValues;
import dev.tarn.spark.read.KeyedTaskGroup;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.partitioning.KeyGroupedPartitioning;
import org.jspecify.annotations.Nullable;

/** A scan's files by the partition fields that all of them share, for joins without a shuffle. */
final class PartitionGroups {
  private final List<PartitionField> fields;
  private final Schema schema;
  private final StructType keyType;
  private final Map<PartitionTuple, List<ScanTask>> groups = new LinkedHashMap<>();

  private PartitionGroups(ScanRequest request, List<PartitionField> fields, List<ScanTask> tasks) {
    this.fields = fields;
    this.schema = request.projection();
    this.keyType = new StructType(fields.stream().map(each -> each.resultField(schema)).toList());
    TableMetadata table = request.handle().metadata();
    for (ScanTask task : tasks) {
      PartitionTuple key = task.file().partition().as(table.spec(task.file().specId()), keyType);
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(task);
    }
  }

  /** Null if the projected columns decide no field that every spec of the table has. */
  static @Nullable PartitionGroups of(ScanRequest request, List<ScanTask> tasks) {
    List<PartitionField> fields = request.groupingFields();
    return fields.isEmpty() ? null : new PartitionGroups(request, fields, tasks);
  }

  KeyGroupedPartitioning partitioning() {
    Transform[] keys =
        fields.stream()
            .map(each -> SparkTransforms.toSpark(each, schema))
            .toArray(Transform[]::new);
    return new KeyGroupedPartitioning(keys, groups.size());
  }

  InputPartition[] inputPartitions(TaskPacker packer) {
    List<InputPartition> partitions = new ArrayList<>();
    groups.forEach(
        (tuple, tasks) -> {
          InternalRow key = SparkValues.toRow(keyType, tuple);
          packer.pack(tasks).forEach(group -> partitions.add(new KeyedTaskGroup(group, key)));
        });
    return partitions.toArray(InputPartition[]::new);
  }
}
