package dev.tarn.bench.workload;

import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Partitioning;
import dev.tarn.bench.run.Table;
import dev.tarn.bench.workload.Goal.BoundedGrowth;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Tarn against itself: the same statement on a young or small table, and on a grown one. */
final class Growth {
  private static final int MERGED_KEYS = 10_000;

  private Growth() {}

  /** The same recent keys, into the newest tenth of the table and into all of it. */
  static void merge(Trial trial) {
    long largest = trial.largest("l_orderkey");
    Table tenth = loaded(trial, trial.source().where("l_orderkey > " + largest / 10 * 9));
    Table whole = trial.tables().fresh(trial.shape());
    alternate(
        trial,
        tenth,
        whole,
        (table, run) -> {
          long last = largest - run.random().nextInt(MERGED_KEYS);
          String where = "l_orderkey BETWEEN %d AND %d".formatted(last - MERGED_KEYS, last);
          Runnable upsert =
              Changes.upsert(trial, table, Changes.keptBatch(trial, run, "few", where));
          run.time(part(table, tenth), upsert);
        });
  }

  /** Every row after 5,000 one-row INSERTs with no maintenance, and of a fresh copy. */
  static void read(Trial trial) {
    Table grown = afterInserts(trial, trial.options().scaled(5_000));
    Table fresh = loaded(trial, trial.spark().table(grown.toString()).coalesce(1));
    alternate(
        trial,
        fresh,
        grown,
        (table, run) ->
            run.timeQuery(part(table, fresh), () -> trial.select(table, List.of("*"), "")));
  }

  /** One INSERT into a table of 10 snapshots, and into one of 10,000. */
  static void commit(Trial trial) {
    Table grown = afterInserts(trial, trial.options().scaled(10_000));
    trial
        .meter()
        .repeat(
            run -> {
              Table young = Inserts.emptyTable(trial, trial.tables().unused());
              Inserts.insert(trial, young, 0, 10, 1);
              for (Table table : List.of(young, grown)) {
                run.time(part(table, young), () -> Inserts.insert(trial, table, -run.number()));
              }
            });
  }

  /** One table serves both workloads, since growing it takes minutes. */
  private static Table afterInserts(Trial trial, long inserts) {
    Table table = trial.tables().named("inserted_often");
    if (!trial.spark().catalog().tableExists(table.toString())) {
      Inserts.emptyTable(trial, table);
    }
    long rows = trial.spark().table(table.toString()).count();
    Inserts.insert(trial, table, rows, (int) (inserts - rows), 1);
    return table;
  }

  private static Table loaded(Trial trial, Dataset<Row> rows) {
    Table table = trial.tables().unused();
    trial.options().api.load(table, rows, Partitioning.NONE, trial.options().formatVersion);
    return table;
  }

  /** Takes turns, so that neither table gains from the other's warming up. */
  private static void alternate(
      Trial trial, Table small, Table grown, BiConsumer<Table, Run> body) {
    trial
        .meter()
        .repeat(
            run -> {
              body.accept(small, trial.meter().run(run.number()));
              body.accept(grown, trial.meter().run(run.number()));
            });
  }

  private static String part(Table table, Table small) {
    return table.equals(small) ? BoundedGrowth.BEFORE : BoundedGrowth.AFTER;
  }
}
