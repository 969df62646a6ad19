package dev.tarn.spark.scan;

import dev.tarn.format.scan.ScanPlan;
import dev.tarn.spark.read.NamedMetric;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What planning read and skipped, for the Spark UI. Spark wants a public class for each number. */
public final class PlanMetrics {
  private static final List<Metric> ALL =
      List.of(
          new ManifestsRead(),
          new ManifestsSkipped(),
          new FilesRead(),
          new FilesSkipped(),
          new DeleteFiles());

  private PlanMetrics() {}

  static Stream<Metric> supported() {
    return ALL.stream();
  }

  static CustomTaskMetric[] of(ScanPlan plan) {
    return supported()
        .map(metric -> metric.withValue(metric.value.applyAsLong(plan)))
        .toArray(CustomTaskMetric[]::new);
  }

  /** One number about a plan. */
  public abstract static class Metric extends NamedMetric {
    private final ToLongFunction<ScanPlan> value;

    Metric(String name, String description, ToLongFunction<ScanPlan> value) {
      super(name, description);
      this.value = value;
    }
  }

  /** The number of manifests read. */
  public static final class ManifestsRead extends Metric {
    public ManifestsRead() {
      super("scannedDataManifests", "manifests read", ScanPlan::manifestsRead);
    }
  }

  /** The number of manifests skipped. */
  public static final class ManifestsSkipped extends Metric {
    public ManifestsSkipped() {
      super("skippedDataManifests", "manifests skipped", ScanPlan::manifestsSkipped);
    }
  }

  /** The number of data files read. */
  public static final class FilesRead extends Metric {
    public FilesRead() {
      super("resultDataFiles", "data files read", plan -> plan.tasks().size());
    }
  }

  /** The number of data files skipped. */
  public static final class FilesSkipped extends Metric {
    public FilesSkipped() {
      super("skippedDataFiles", "data files skipped", ScanPlan::filesSkipped);
    }
  }

  /** The number of delete files and vectors applied. */
  public static final class DeleteFiles extends Metric {
    public DeleteFiles() {
      super("resultDeleteFiles", "delete files and vectors applied", ScanPlan::deleteFileCount);
    }
  }
}
