package dev.tarn.spark.read;

import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.read.ReadCounters.Counter;
import java.util.List;
import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** What tasks read and skipped, for the Spark UI, which needs a class for each metric. */
public final class ReadMetrics {
  private static final List<Metric> ALL =
      List.of(
          new FilesRead(),
          new BytesRead(),
          new RowGroupsRead(),
          new RowGroupsSkipped(),
          new PagesRead(),
          new PagesSkipped(),
          new RowsDeleted());

  private ReadMetrics() {}

  /** The metrics that readers report. */
  public static CustomMetric[] supported() {
    return ALL.toArray(new CustomMetric[0]);
  }

  static CustomTaskMetric[] valuesOf(ReadCounters counters) {
    CustomTaskMetric[] values = new CustomTaskMetric[ALL.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = ALL.get(i).withValue(counters.get(ALL.get(i).counter));
    }
    return values;
  }

  private abstract static class Metric extends NamedMetric {
    private final Counter counter;

    Metric(Counter counter, String name, String description) {
      super(name, description);
      this.counter = counter;
    }
  }

  /** Counts {@link Counter#FILES_READ}. */
  public static final class FilesRead extends Metric {
    public FilesRead() {
      super(Counter.FILES_READ, "filesRead", "data files opened");
    }
  }

  /** Counts {@link Counter#BYTES_READ}. */
  public static final class BytesRead extends Metric {
    public BytesRead() {
      super(Counter.BYTES_READ, "bytesRead", "bytes read");
    }
  }

  /** Counts {@link Counter#ROW_GROUPS_READ}. */
  public static final class RowGroupsRead extends Metric {
    public RowGroupsRead() {
      super(Counter.ROW_GROUPS_READ, "rowGroupsRead", "row groups read");
    }
  }

  /** Counts {@link Counter#ROW_GROUPS_SKIPPED}. */
  public static final class RowGroupsSkipped extends Metric {
    public RowGroupsSkipped() {
      super(Counter.ROW_GROUPS_SKIPPED, "rowGroupsSkipped", "row groups skipped");
    }
  }

  /** Counts {@link Counter#PAGES_READ}. */
  public static final class PagesRead extends Metric {
    public PagesRead() {
      super(Counter.PAGES_READ, "pagesRead", "pages read");
    }
  }

  /** Counts {@link Counter#PAGES_SKIPPED}. */
  public static final class PagesSkipped extends Metric {
    public PagesSkipped() {
      super(Counter.PAGES_SKIPPED, "pagesSkipped", "pages skipped");
    }
  }

  /** Counts {@link Counter#ROWS_DELETED}. */
  public static final class RowsDeleted extends Metric {
    public RowsDeleted() {
      super(Counter.ROWS_DELETED, "rowsDeleted", "deleted rows dropped");
    }
  }
}
