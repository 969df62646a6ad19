package dev.tarn.bench.workload;

import dev.tarn.bench.data.ManyFiles;
import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Table;
import dev.tarn.bench.run.Warehouse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import scala.jdk.javaapi.CollectionConverters;

/** From a query's text to its tasks, on a table of a million files. */
final class Planning {
  private static final long FILES = 1_000_000;
  private static final long FEW_FILES = 1_000;
  private static final int MATCHING_FILES = 10;
  private static final Pattern FILE_NAME = Pattern.compile("file-(\\d+)\\.parquet");

  private Planning() {}

  /** One run, since there is one first time. A small table has warmed up Spark before it. */
  static void first(Trial trial) {
    Table small = table(trial, "few_files", FEW_FILES);
    for (int number = 0; number < 5; number++) {
      tasks(trial, small, someIds(trial.meter().run(number), FEW_FILES));
    }
    Run run = trial.meter().onlyRun();
    plan(trial, largeTable(trial), run, someIds(run, trial.options().scaled(FILES)));
  }

  static void byStatistics(Trial trial) {
    Table table = largeTable(trial);
    long files = trial.options().scaled(FILES);
    trial.meter().repeat(run -> plan(trial, table, run, someIds(run, files)));
  }

  static void byPartition(Trial trial) {
    Table table = largeTable(trial);
    trial
        .meter()
        .repeat(
            run ->
                plan(trial, table, run, "shard = " + run.random().nextInt(ManyFiles.PARTITIONS)));
  }

  private static void plan(Trial trial, Table table, Run run, String where) {
    List<InputPartition> tasks = run.time("", () -> tasks(trial, table, where));
    run.answer("", filesIn(tasks));
  }

  private static List<InputPartition> tasks(Trial trial, Table table, String where) {
    SparkPlan plan = trial.select(table, List.of("*"), where).queryExecution().executedPlan();
    BatchScanExec scan = (BatchScanExec) plan.collectLeaves().head();
    return CollectionConverters.asJava(scan.inputPartitions());
  }

  /** Each engine has its own classes of task, but both must send the files' names. */
  private static String filesIn(List<InputPartition> tasks) {
    byte[] sent = SerializationUtils.serialize(tasks.toArray(InputPartition[]::new));
    LongSummaryStatistics numbers =
        FILE_NAME
            .matcher(new String(sent, StandardCharsets.ISO_8859_1))
            .results()
            .mapToLong(name -> Long.parseLong(name.group(1)))
            .distinct()
            .summaryStatistics();
    return "%d files, %d to %d".formatted(numbers.getCount(), numbers.getMin(), numbers.getMax());
  }

  private static String someIds(Run run, long files) {
    long first = run.random().nextLong(files - MATCHING_FILES) * ManyFiles.ROWS_PER_FILE;
    return "id >= %d AND id < %d"
        .formatted(first, first + MATCHING_FILES * ManyFiles.ROWS_PER_FILE);
  }

  private static Table largeTable(Trial trial) {
    return table(trial, "many_files", trial.options().scaled(FILES));
  }

  private static Table table(Trial trial, String name, long files) {
    Table table =
        Warehouse.openShared(
                trial.spark(), trial.engine(), trial.sources().folder().resolve("planning"))
            .table(name);
    ManyFiles.createIfMissing(table.folder(), files);
    return table;
  }
}
