package dev.tarn.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.metadata.TableName;
import dev.tarn.it.Checkout;
import dev.tarn.it.services.HiveMetastore;
import dev.tarn.it.services.Jvm;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.Program;
import dev.tarn.it.services.RestServer;
import dev.tarn.it.services.Services;
import dev.tarn.it.services.SparkCluster;
import dev.tarn.it.stock.StockSpark;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shaded jar in a stock Spark that is set up as in production. */
@Services
class DeployedSparkTest {
  private static final Path TESTS = Checkout.root().resolve("integration-tests/src/test");

  @TempDir private Path folder;

  /**
   * Only vended keys open S3, and hadoop-aws is among Spark's jars, from where it cannot see ours.
   */
  @Test
  void aClusterRunsTheMedallionJobSpeculatesAndLosesAnExecutor(Minio minio) throws Exception {
    try (RestServer rest = new RestServer(minio.options());
        Gateway gateway = new Gateway(rest, minio, minio.port(), Duration.ofHours(1));
        SparkCluster cluster = new SparkCluster()) {
      List<Object> command = StockSpark.command("spark-submit", cluster.url(), folder);
      String s3Jars = String.join(File.pathSeparator, Jvm.s3Jars());
      configure(command, "spark.sql.catalog.lake.", gateway.options());
      configure(
          command,
          "spark.",
          Map.of(
              "serializer",
              "org.apache.spark.serializer.KryoSerializer",
              "cores.max",
              "2",
              "driver.extraClassPath",
              s3Jars,
              "executor.extraClassPath",
              s3Jars,
              "executor.cores",
              "1",
              "executor.extraJavaOptions",
              "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
              "scheduler.minRegisteredResourcesRatio",
              "1"));
      configure(
          command,
          "spark.speculation",
          Map.of(
              "",
              "true",
              ".quantile",
              "0.5",
              ".multiplier",
              "1.5",
              ".efficiency.enabled",
              "false"));
      command.add(TESTS.resolve("python/run_sql_with_mishaps.py"));
      command.add(Checkout.root().resolve("notebooks/medallion.sql"));
      command.add(TESTS.resolve("resources/services/cluster.sql"));

      Program.Outcome job = new Program(folder, command).run();

      assertThat(job.status()).as(job.output() + job.errors()).isZero();
      assertThat(job.errors()).contains("Lost executor").doesNotContain(gateway.secrets());
      assertThat(job.output())
          .contains("gold | 2026-04 | Visby | 1 | 90.00\n")
          .contains("raced | 5000 | 5000 | 15000\n")
          .contains(
              """
              merged | 1.00 | 10000 | 10000
              merged | 2.00 | 9000 | 9000
              merged | 3.00 | 10000 | 10000
              """)
          .contains("rewritten | 28999 | 57999.00\n");
    }
  }

  @Test
  void theSessionCatalogKeepsItsTablesBesideHivesInAMetastore(HiveMetastore metastore) {
    List<Object> command = StockSpark.command("spark-submit", "local[2]", folder.resolve("lake"));
    configure(
        command,
        "spark.",
        Map.of(
            "sql.catalogImplementation", "hive",
            "hadoop.hive.metastore.uris", metastore.uri(),
            "sql.catalog.spark_catalog", "dev.tarn.spark.TarnSessionCatalog"));
    command.add(TESTS.resolve("python/run_sql.py"));
    command.add(TESTS.resolve("resources/services/beside_hive.sql"));

    assertThat(new Program(folder, command).output())
        .contains("everything | 271\n", "snapshots | 2\n")
        .contains("beside | hives |", "beside | plain |", "beside | everything |")
        .containsOnlyOnce("beside | ours |");
    try (Catalog catalog = Fixtures.open(Map.of("uri", metastore.uri()))) {
      assertThat(catalog.listTables(List.of("beside")))
          .containsExactly(TableName.of("beside", "ours"));
    }
  }

  private static void configure(List<Object> command, String prefix, Map<String, String> settings) {
    settings.forEach((key, value) -> command.addAll(List.of("--conf", prefix + key + "=" + value)));
  }
}
