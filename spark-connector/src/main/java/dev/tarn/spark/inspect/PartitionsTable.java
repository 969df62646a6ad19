package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.INT;
import static dev.tarn.format.schema.Primitive.LONG;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.scan.PartitionTotals;
import dev.tarn.format.schema.StructType;
import dev.tarn.spark.source.TableHandle;
import java.util.stream.Stream;

/** The metadata table with a row for each partition. */
final class PartitionsTable {
  static final Contents CONTENTS =
      new DriverContents<>(table -> columns(table.metadata()), PartitionsTable::totals);

  private PartitionsTable() {}

  private static Stream<PartitionTotals> totals(TableHandle table) {
    return table.snapshot().stream()
        .flatMap(
            snapshot -> PartitionTotals.of(table.storage(), table.metadata(), snapshot).stream());
  }

  private static Columns<PartitionTotals> columns(TableMetadata table) {
    Columns<PartitionTotals> columns = new Columns<>();
    StructType type = table.unifiedPartitionType();
    if (!type.fields().isEmpty()) {
      columns
          .addStruct("partition", FileColumns.partition(type, PartitionTotals::partition))
          .add("spec_id", INT, PartitionTotals::specId);
    }
    return columns
        .add("record_count", LONG, row -> row.data().records())
        .add("file_count", INT, row -> row.data().files())
        .add("total_data_file_size_in_bytes", LONG, row -> row.data().bytes())
        .add(
            "position_delete_record_count",
            LONG,
            row -> row.positionDeletes().records() + row.vectors().records())
        .add(
            "position_delete_file_count",
            INT,
            row -> row.positionDeletes().files() + row.vectors().files())
        .add("equality_delete_record_count", LONG, row -> row.equalityDeletes().records())
        .add("equality_delete_file_count", INT, row -> row.equalityDeletes().files())
        .addMillis(
            "last_updated_at",
            row -> row.lastUpdate() == null ? null : row.lastUpdate().timestampMillis())
        .add(
            "last_updated_snapshot_id",
            LONG,
            row -> row.lastUpdate() == null ? null : row.lastUpdate().id());
  }
}
