package dev.tarn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts a Spark that runs in this process and listens on loopback only. */
final class EmbeddedSpark {
  private static final String CATALOG = "spark.sql.catalog.lake";

  private EmbeddedSpark() {}

  static SparkSession start(String warehouse, Map<String, String> settings) throws IOException {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkConf conf =
        new SparkConf()
            .setAppName("tarn")
            .setMaster("local[*]")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.sql.shuffle.partitions", String.valueOf(2 * cores))
            .set("spark.sql.warehouse.dir", folderOfSparksCatalog())
            .set("spark.sql.extensions", "dev.tarn.spark.TarnExtensions")
            .set(CATALOG, "dev.tarn.spark.TarnCatalog")
            .set(CATALOG + ".warehouse", absolute(warehouse));
    settings.forEach(conf::set);
    SparkSession spark = SparkSession.builder().config(conf).getOrCreate();
    if (!conf.contains("spark.sql.defaultCatalog")) {
      spark.sql("CREATE NAMESPACE IF NOT EXISTS lake.default");
      spark.sql("USE lake.default");
    }
    return spark;
  }

  /** Spark makes this folder whenever it looks into its own catalog, which lasts for one run. */
  private static String folderOfSparksCatalog() throws IOException {
    Path folder = Files.createTempDirectory("tarn-spark-catalog");
    // This spares a folder that holds files.
    folder.toFile().deleteOnExit();
    return folder.toString();
  }

  private static String absolute(String location) {
    boolean hasScheme = location.contains(":/");
    return hasScheme ? location : Path.of(location).toAbsolutePath().normalize().toString();
  }
}
