package dev.tarn.bench.workload;

import dev.tarn.bench.data.Shapes;
import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Partitioning;
import dev.tarn.bench.run.Table;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Statements that write a whole table. */
final class Loads {
  private Loads() {}

  static void load(Trial trial) {
    Dataset<Row> rows = trial.source();
    timeLoads(trial, table -> trial.tables().load(trial.options().api, table, trial.shape(), rows));
  }

  static void loadPartitioned(Trial trial) {
    Dataset<Row> rows = trial.source();
    Partitioning months = new Partitioning(Partitioning.Kind.MONTHS, "l_shipdate");
    timeLoads(
        trial,
        table -> trial.options().api.load(table, rows, months, trial.options().formatVersion));
  }

  static void optimize(Trial trial) {
    trial
        .meter()
        .repeat(
            run -> {
              Table table = trial.tables().fresh(Shapes.LINEITEM_IN_PIECES);
              trial.meter().note("from " + table.describeFiles());
              run.time(() -> compact(trial, table));
              finish(trial, run, table);
            });
  }

  static void scanAfterOptimize(Trial trial) {
    Reads.scanAll(
        trial,
        trial
            .tables()
            .readOnly("optimized", Shapes.LINEITEM_IN_PIECES, table -> compact(trial, table)));
    // The folder also holds the files that were replaced.
    trial.meter().note("");
  }

  private static void timeLoads(Trial trial, Consumer<Table> load) {
    trial
        .meter()
        .repeat(
            run -> {
              Table table = trial.tables().unused();
              run.time(() -> load.accept(table));
              trial.meter().note(table.describeFiles());
              finish(trial, run, table);
            });
  }

  private static void finish(Trial trial, Run run, Table table) {
    if (run.isLast()) {
      trial.checkContents(table);
    }
    table.discard();
  }

  private static void compact(Trial trial, Table table) {
    String call = "CALL " + table.warehouse().catalog() + ".system.%s('bench.%s')";
    String sql =
        switch (trial.engine()) {
          case TARN -> call.formatted("optimize", table.name());
          case ICEBERG -> call.formatted("rewrite_data_files", table.name());
          case DELTA -> "OPTIMIZE " + table;
          case PARQUET -> throw new IllegalArgumentException("Plain Parquet has no compaction");
        };
    trial.spark().sql(sql);
  }
}
