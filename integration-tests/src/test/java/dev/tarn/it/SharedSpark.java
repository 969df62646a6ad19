package dev.tarn.it;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;

/** The one local Spark of this JVM, and the folder under which all tests keep their files. */
final class SharedSpark {
  private static final Path ROOT = createRoot();
  private static final Map<Engine, SparkSession> PARENTS = new EnumMap<>(Engine.class);

  private SharedSpark() {}

  /** A session with only this engine's extension, and no settings left by other tests. */
  static synchronized SparkSession newSession(Engine engine) {
    return PARENTS.computeIfAbsent(engine, SharedSpark::parentSession).newSession();
  }

  static Path newFolder(String name) {
    try {
      return Files.createDirectories(ROOT.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static SparkSession parentSession(Engine engine) {
    SparkContext.getOrCreate(contextSettings());
    // Spark installs extensions from the context's settings, which the engines share.
    return SparkSession.builder()
        .config("spark.sql.extensions", engine.extensionClass())
        .withExtensions(engine.newExtension())
        .create();
  }

  private static SparkConf contextSettings() {
    return new SparkConf()
        .setMaster("local[2]")
        .setAppName("tarn-tests")
        .set("spark.driver.host", "127.0.0.1")
        .set("spark.driver.bindAddress", "127.0.0.1")
        .set("spark.ui.enabled", "false")
        .set("spark.ui.showConsoleProgress", "false")
        .set("spark.ui.retainedJobs", "100")
        .set("spark.ui.retainedStages", "100")
        .set("spark.sql.ui.retainedExecutions", "100")
        .set("spark.sql.ui.explainMode", "simple")
        .set("spark.shuffle.compress", "false")
        .set("spark.sql.shuffle.partitions", "4")
        .set("spark.sql.session.timeZone", "UTC")
        .set("spark.sql.warehouse.dir", ROOT.resolve("spark").toString())
        // A class loader per session would compile the same generated code again in every test.
        .set("spark.sql.artifact.isolation.enabled", "false")
        .set("spark.sql.codegen.cache.maxEntries", "2000");
  }

  private static Path createRoot() {
    try {
      Path root = Files.createTempDirectory("tarn-tests").toRealPath();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> FileUtil.fullyDelete(root.toFile())));
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
