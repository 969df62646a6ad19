package dev.tarn.spark.procedure.statistics;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.PartitionStatisticsFile;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.scan.PartitionTotals;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.spark.convert.SparkValues;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.write.RowWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.jspecify.annotations.Nullable;

/** Writes the spec's partition statistics file. */
final class PartitionStatistics {
  private PartitionStatistics() {}

  /** Writes and commits the file, and returns its path; empty if the table has no files. */
  static Optional<String> compute(TableHandle table) {
    TableMetadata metadata = table.metadata();
    if (metadata.unifiedPartitionType().fields().isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "%s is not partitioned, so it has no partition statistics. Use compute_table_stats."
              .formatted(table.name()));
    }
    return table
        .snapshot()
        .flatMap(snapshot -> write(table, snapshot))
        .map(
            file -> {
              table.commit(attempt -> List.of(new Change.SetPartitionStatistics(file)));
              return file.path();
            });
  }

  private static Optional<PartitionStatisticsFile> write(TableHandle table, Snapshot snapshot) {
    TableMetadata metadata = table.metadata();
    StructType partitionType = metadata.unifiedPartitionType();
    Map<String, String> properties =
        Map.of(
            WriteProperties.DATA_PATH.name(),
            metadata.metadataFolder(),
            WriteProperties.TARGET_FILE_SIZE_BYTES.name(),
            String.valueOf(Long.MAX_VALUE));
    WriteTarget target =
        new WriteTarget(
            table.storage(),
            metadata.location(),
            FileContent.DATA,
            schema(partitionType, metadata.formatVersion()),
            PartitionSpec.UNPARTITIONED,
            new StructType(List.of()),
            properties,
            SortOrder.UNSORTED.id(),
            List.of(),
            "");
    try (RowWriter writer = new RowWriter(target)) {
      PartitionTotals.of(table.storage(), metadata, snapshot)
          .forEach(totals -> writer.write(row(partitionType, totals)));
      return writer.finish().stream()
          .findFirst()
          .map(file -> new PartitionStatisticsFile(snapshot.id(), file.path(), file.sizeBytes()));
    }
  }

  private static Schema schema(StructType partitionType, int formatVersion) {
    boolean hasVectors = formatVersion >= 3;
    List<Field> fields =
        List.of(
            Field.required(1, "partition", partitionType),
            Field.required(2, "spec_id", Primitive.INT),
            Field.required(3, "data_record_count", Primitive.LONG),
            Field.required(4, "data_file_count", Primitive.INT),
            Field.required(5, "total_data_file_size_in_bytes", Primitive.LONG),
            Field.of(6, "position_delete_record_count", Primitive.LONG, hasVectors),
            Field.of(7, "position_delete_file_count", Primitive.INT, hasVectors),
            Field.of(8, "equality_delete_record_count", Primitive.LONG, hasVectors),
            Field.of(9, "equality_delete_file_count", Primitive.INT, hasVectors),
            Field.optional(10, "total_record_count", Primitive.LONG),
            Field.optional(11, "last_updated_at", Primitive.LONG),
            Field.optional(12, "last_updated_snapshot_id", Primitive.LONG),
            Field.required(13, "dv_count", Primitive.INT));
    return Schema.of(hasVectors ? fields : fields.subList(0, fields.size() - 1));
  }

  private static InternalRow row(StructType partitionType, PartitionTotals totals) {
    Snapshot last = totals.lastUpdate();
    // Only vectors say exactly how many rows they remove.
    boolean exact = totals.positionDeletes().files() + totals.equalityDeletes().files() == 0;
    return new GenericInternalRow(
        new @Nullable Object[] {
          SparkValues.toRow(partitionType, totals.partition()),
          totals.specId(),
          totals.data().records(),
          totals.data().files(),
          totals.data().bytes(),
          totals.positionDeletes().records() + totals.vectors().records(),
          totals.positionDeletes().files(),
          totals.equalityDeletes().records(),
          totals.equalityDeletes().files(),
          exact ? totals.data().records() - totals.vectors().records() : null,
          last == null ? null : last.timestampMillis(),
          last == null ? null : last.id(),
          totals.vectors().files()
        });
  }
}
