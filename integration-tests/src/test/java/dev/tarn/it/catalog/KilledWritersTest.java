package dev.tarn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.metadata.TableName;
import dev.tarn.it.services.Jvm;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.Services;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills writer processes in mid-commit. {@code -Dkills=200} makes it a long run. */
@Services
class KilledWritersTest {
  private static final TableName NAME = TableName.of("shop", "t");
  private static final int WRITERS = 4;
  private static final int KILLS = Integer.getInteger("kills", WRITERS);

  @TempDir private Path folder;

  /** Appends without end, and prints each file's name once its commit is acknowledged. */
  static final class Writer {
    public static void main(String[] options) {
      Map<String, String> parsed = new HashMap<>();
      for (String option : options) {
        parsed.put(option.split("=", 2)[0], option.split("=", 2)[1]);
      }
      Catalog catalog = Fixtures.open(parsed);
      while (true) {
        String file = UUID.randomUUID().toString();
        Fixtures.append(catalog, catalog.load(NAME), file);
        System.out.println(file);
        // Leaves the processors to the writers that are starting.
        LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
      }
    }
  }

  @Test
  void embeddedCatalog() throws Exception {
    survives(Map.of("warehouse", folder.resolve("lake").toString()));
  }

  @Test
  void hadoopCatalogOnS3(Minio minio) throws Exception {
    survives(minio.options());
  }

  private void survives(Map<String, String> options) throws Exception {
    Fixtures.open(options).create(NAME, Fixtures.PLAIN);
    Random random = new Random(7);
    List<Process> writers = new ArrayList<>();
    List<String> acknowledged = new ArrayList<>();
    try {
      for (int victim = 0; victim < KILLS; victim++) {
        while (writers.size() < Math.min(KILLS, victim + WRITERS)) {
          writers.add(start(options, writers.size()));
        }
        while (Files.size(log(victim, "out")) == 0 && writers.get(victim).isAlive()) {
          Thread.sleep(10);
        }
        Thread.sleep(random.nextInt(100));
        assertThat(writers.get(victim).isAlive()).as(Files.readString(log(victim, "err"))).isTrue();
        writers.get(victim).destroyForcibly().waitFor();
        acknowledged.addAll(Files.readAllLines(log(victim, "out")));
      }
    } finally {
      writers.forEach(Process::destroyForcibly);
    }

    Catalog catalog = Fixtures.open(options);
    Table table = Fixtures.append(catalog, catalog.load(NAME), "afterwards");
    assertThat(Fixtures.files(table))
        .doesNotHaveDuplicates()
        .containsAll(acknowledged)
        .hasSize(table.metadata().snapshots().size())
        .hasSizeLessThanOrEqualTo(acknowledged.size() + KILLS + 1);
  }

  private Process start(Map<String, String> options, int number) throws IOException {
    String[] arguments = options.entrySet().stream().map(Object::toString).toArray(String[]::new);
    return new ProcessBuilder(Jvm.command(Writer.class, arguments))
        .redirectOutput(log(number, "out").toFile())
        .redirectError(log(number, "err").toFile())
        .start();
  }

  private Path log(int writer, String stream) {
    return folder.resolve(writer + "." + stream);
  }
}
