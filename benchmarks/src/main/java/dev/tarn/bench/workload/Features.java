package dev.tarn.bench.workload;

import dev.tarn.bench.data.Shapes;
import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Table;
import java.util.List;

/** The statements that have no workload of their own, each timed on a table of 400 files. */
final class Features {
  /** Statements that are timed together. Those that begin with SELECT give answers. */
  private record Feature(String name, List<String> statements) {
    Feature(String name, String... statements) {
      this(name, List.of(statements));
    }
  }

  private static final List<Feature> FEATURES =
      List.of(
          new Feature("files", "SELECT sum(record_count) FROM $table.files"),
          new Feature("partitions", "SELECT record_count FROM $table.partitions"),
          new Feature("time travel", "SELECT sum(l_quantity) FROM $table VERSION AS OF $snapshot"),
          new Feature(
              "top ten",
              "SELECT * FROM $table ORDER BY l_extendedprice, l_orderkey, l_linenumber LIMIT 10"),
          new Feature(
              "add and drop a column",
              "ALTER TABLE $table ADD COLUMN note STRING",
              "ALTER TABLE $table DROP COLUMN note"),
          new Feature(
              "write through a branch",
              "ALTER TABLE $table CREATE BRANCH audit",
              "DELETE FROM $table.branch_audit WHERE l_orderkey = $order",
              "CALL $system.fast_forward('$table', 'main', 'audit')",
              "ALTER TABLE $table DROP BRANCH audit"),
          new Feature(
              "copy-on-write update",
              "ALTER TABLE $table SET TBLPROPERTIES ('write.update.mode' = 'copy-on-write')",
              "UPDATE $table SET l_quantity = 0 WHERE l_orderkey = $order"),
          new Feature("overwrite", "INSERT OVERWRITE $table SELECT * FROM $table WHERE l_tax = 0"),
          new Feature("statistics", "CALL $system.compute_table_stats('$table')"),
          new Feature("sort", sortedBy("l_partkey")),
          new Feature("z-order", sortedBy("zorder(l_partkey, l_suppkey)")));

  private Features() {}

  static void run(Trial trial) {
    trial.meter().repeat(run -> FEATURES.forEach(feature -> time(trial, run, feature)));
  }

  private static void time(Trial trial, Run run, Feature feature) {
    trial
        .tables()
        .borrow(
            Shapes.LINEITEM_IN_PIECES,
            table -> {
              List<String> statements = filledIn(feature, trial, table, run);
              if (statements.get(0).startsWith("SELECT")) {
                run.timeQuery(feature.name(), () -> trial.spark().sql(statements.get(0)));
              } else {
                run.time(feature.name(), () -> statements.forEach(trial.spark()::sql));
                run.answer(feature.name(), trial.spark().table(table.toString()).count() + " rows");
              }
            });
  }

  private static List<String> filledIn(Feature feature, Trial trial, Table table, Run run) {
    String snapshot = Long.toString(table.snapshotId(trial.spark()));
    String order = Long.toString(Reads.anyOrder(run.random(), trial.options().scaled(2_000_000)));
    return feature.statements().stream()
        .map(
            sql ->
                sql.replace("$table", table.toString())
                    .replace("$system", table.warehouse().catalog() + ".system")
                    .replace("$snapshot", snapshot)
                    .replace("$order", order))
        .toList();
  }

  private static String sortedBy(String order) {
    return "CALL $system.rewrite_data_files('$table', 'sort', '%s')".formatted(order);
  }
}
