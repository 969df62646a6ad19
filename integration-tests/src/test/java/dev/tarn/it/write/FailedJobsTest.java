package dev.tarn.it.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.it.Lake;
import dev.tarn.spark.job.WritingJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.junit.jupiter.api.Test;

/** The jobs that Tarn starts by itself leave no file behind when they fail. */
class FailedJobsTest {
  private static final CountDownLatch REPORTED = new CountDownLatch(1);

  private final Lake lake = Lake.create();

  @Test
  void copyOnWriteDeletesTheCopiesThatItHasMade() throws IOException {
    lake.run(
        """
        CREATE TABLE t TBLPROPERTIES ('write.delete.mode' = 'copy-on-write')
        AS SELECT id, sha2(string(id), 512) AS text FROM range(0, 400, 1, 2)\
        """);
    List<Path> before = dataFiles();
    assertThat(before).hasSize(2);

    // One task copies both files, in an order of its own, and only that reads the damaged column.
    for (Path file : before) {
      flipMiddleByte(file);
      assertThatThrownBy(() -> lake.run("DELETE FROM t WHERE id % 10 = 0"))
          .hasStackTraceContaining("Survivors");
      assertThat(dataFiles()).isEqualTo(before);
      flipMiddleByte(file);
    }
  }

  @Test
  void theFilesOfTasksThatSucceededGoToo() throws Exception {
    SparkContext context = lake.spark().sparkContext();
    String folder = lake.scratch().toString();
    JavaRDD<String> files =
        JavaSparkContext.fromSparkContext(context)
            .parallelize(List.of("a", "b", "c", "fatal"), 2)
            .map(name -> write(folder, name));
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            REPORTED.countDown();
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);

    assertThatThrownBy(() -> WritingJob.collect(files, path -> Path.of(path).toFile().delete()))
        .hasMessageContaining("after the other task");
    context.removeSparkListener(listener);
    assertThat(lake.scratch()).isEmptyDirectory();
  }

  private static String write(String folder, String name) throws Exception {
    if (name.equals("fatal") && REPORTED.await(1, TimeUnit.MINUTES)) {
      throw new IOException("Failing after the other task");
    }
    return Files.createFile(Path.of(folder, name)).toString();
  }

  private static void flipMiddleByte(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
  }

  private List<Path> dataFiles() throws IOException {
    try (Stream<Path> files = Files.list(lake.folderOf("t").resolve("data"))) {
      return files.sorted().toList();
    }
  }
}
