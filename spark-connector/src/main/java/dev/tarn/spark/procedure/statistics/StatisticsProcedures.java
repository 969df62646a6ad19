package dev.tarn.spark.procedure.statistics;

import dev.tarn.format.metadata.AsOf;
import dev.tarn.spark.procedure.api.ArgumentType;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Writes statistics for a snapshot. They are attached to it, and add no snapshot of their own. */
public final class StatisticsProcedures {
  private static final Parameter<Long> SNAPSHOT_ID =
      Parameter.optional(
          "snapshot_id", ArgumentType.BIGINT, "The snapshot, if not the current one.");
  private static final Parameter<List<String>> COLUMNS =
      Parameter.optional(
          "columns",
          ArgumentType.STRING_ARRAY,
          "The columns, if not all top-level ones of simple types.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "compute_table_stats",
                  "Estimates how many distinct values columns have, for cost-based optimizers.")
              .takes(Parameter.TABLE, SNAPSHOT_ID, COLUMNS)
              .returns(
                  "statistics_file STRING",
                  call ->
                      rows(
                          ColumnSketches.compute(
                              call.spark(), chosen(call), call.find(COLUMNS).orElse(List.of())))),
          Procedure.named(
                  "compute_partition_stats",
                  "Writes each partition's row and file counts to one Parquet file.")
              .takes(Parameter.TABLE, SNAPSHOT_ID)
              .returns(
                  "partition_statistics_file STRING",
                  call -> rows(PartitionStatistics.compute(chosen(call)))));

  private StatisticsProcedures() {}

  private static TableHandle chosen(Call call) {
    return call.find(SNAPSHOT_ID)
        .map(id -> call.table().at(new AsOf.Id(id)))
        .orElseGet(call::table);
  }

  private static List<Row> rows(Optional<String> file) {
    return file.map(RowFactory::create).stream().toList();
  }
}
