package dev.tarn.bench.workload;

import dev.tarn.bench.data.ManyFiles;
import dev.tarn.bench.run.Meter.Run;
import dev.tarn.bench.run.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Cleanup of a table of a million files, which are empty. Each deletes what it finds, so it is
 * timed once, after a small table has warmed it up.
 */
final class Cleanups {
  private static final long FILES = 1_000_000;
  private static final long FEW_FILES = 2_000;
  private static final int FILES_PER_ORPHAN = 100;

  private Cleanups() {}

  /** One file in a hundred more is an orphan. */
  static void removeOrphans(Trial trial) {
    warmUpAndTime(
        trial,
        (table, run) -> {
          String sql = call(table, "remove_orphan_files", "");
          run.answer("", run.time("", () -> trial.spark().sql(sql).count()) + " orphans");
        });
  }

  /** A tenth of the partitions have been deleted. */
  static void expire(Trial trial) {
    warmUpAndTime(
        trial,
        (table, run) -> {
          trial
              .spark()
              .sql("DELETE FROM %s WHERE shard < %d".formatted(table, ManyFiles.PARTITIONS / 10));
          String sql = call(table, "expire_snapshots", ", TIMESTAMP '" + Instant.now() + "'");
          run.answer("", run.time("", () -> trial.spark().sql(sql).first()).get(0) + " data files");
        });
  }

  private static void warmUpAndTime(Trial trial, BiConsumer<Table, Run> cleanup) {
    cleanup.accept(table(trial, "few_files", FEW_FILES), trial.meter().run(0));
    cleanup.accept(
        table(trial, "many_files", trial.options().scaled(FILES)), trial.meter().onlyRun());
  }

  private static String call(Table table, String procedure, String moreArguments) {
    return "CALL %s.system.%s('%s'%s)"
        .formatted(table.warehouse().catalog(), procedure, table, moreArguments);
  }

  private static Table table(Trial trial, String name, long files) {
    Table table = trial.tables().inSharedCatalog(name);
    if (!Files.exists(table.folder())) {
      ManyFiles.createIfMissing(table.folder(), files);
      for (long number = 0; number < files; number++) {
        Path file = ManyFiles.path(table.folder(), number, files);
        createOld(file);
        if (number % FILES_PER_ORPHAN == 0) {
          createOld(file.resolveSibling("orphan-" + number + ".parquet"));
        }
      }
    }
    return table;
  }

  private static void createOld(Path file) {
    try {
      Path folder = Objects.requireNonNull(file.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.setLastModifiedTime(Files.createFile(file), FileTime.fromMillis(0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
