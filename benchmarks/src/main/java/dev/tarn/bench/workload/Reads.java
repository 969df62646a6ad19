package dev.tarn.bench.workload;

import dev.tarn.bench.run.Table;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/** Queries of one table. */
final class Reads {
  private static final List<String> EVERY_COLUMN = List.of("*");

  private Reads() {}

  static void scanAll(Trial trial) {
    scanAll(trial, trial.tables().readOnly(trial.shape()));
  }

  static void scanAll(Trial trial, Table table) {
    Runnable scan =
        () -> trial.select(table, EVERY_COLUMN, "").write().format("noop").mode("append").save();
    trial.meter().repeat(run -> run.time(scan));
    trial.meter().note(table.describeFiles());
    trial.checkContents(table);
  }

  static void scanSum(Trial trial) {
    query(trial, trial.shape().sums(), random -> "");
  }

  static void scanFilter(Trial trial) {
    query(trial, trial.shape().filteredSums(), trial.shape().filter());
  }

  static void lookupClustered(Trial trial) {
    long largest = trial.largest("l_orderkey");
    query(trial, EVERY_COLUMN, random -> oneOrder(random, largest));
  }

  static void lookupUnclustered(Trial trial) {
    long largest = trial.largest("l_partkey");
    query(trial, EVERY_COLUMN, random -> "l_partkey = " + (1 + random.nextLong(largest)));
  }

  static void count(Trial trial) {
    query(trial, List.of("count(*)", "max(l_orderkey)"), random -> "");
  }

  static String oneOrder(SplittableRandom random, long largestKey) {
    return "l_orderkey = " + anyOrder(random, largestKey);
  }

  /** The key of an order that exists: TPC-H uses only the first few keys of every 32. */
  static long anyOrder(SplittableRandom random, long largestKey) {
    return random.nextLong(largestKey / 32) * 32 + 1 + random.nextInt(7);
  }

  static void query(
      Trial trial, Table table, List<String> columns, Function<SplittableRandom, String> filter) {
    trial
        .meter()
        .repeat(
            run -> {
              String where = filter.apply(run.random());
              run.timeQuery(() -> trial.select(table, columns, where));
            });
  }

  private static void query(
      Trial trial, List<String> columns, Function<SplittableRandom, String> filter) {
    query(trial, trial.tables().readOnly(trial.shape()), columns, filter);
  }
}
