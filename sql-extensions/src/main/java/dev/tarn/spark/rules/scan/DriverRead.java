package dev.tarn.spark.rules.scan;

import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.scan.ScanPlan;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.scan.ScanRequest;
import dev.tarn.spark.scan.TarnScan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/** One run of a scan's tasks on the driver's own threads. */
final class DriverRead {
  private static final long MAX_ESTIMATED_ROWS = 20_000;
  private static final long MAX_FILES = 16;
  private static final long MAX_SEARCHED_BYTES = 32 << 20;
  private static final long ROWS_PER_PAGE = 20_000;
  private static final long MAX_RESULT_BYTES = 8 << 20;

  /** Fewer rows than this are converted before the code to convert them could be generated. */
  private static final int FEW_ROWS = 200;

  private final BatchScanExec scan;
  private final Seq<Expression> columns;
  private final AtomicLong resultBytes = new AtomicLong();
  private final Map<String, Long> counts = new ConcurrentHashMap<>();

  DriverRead(BatchScanExec scan, List<Expression> columns) {
    this.scan = scan;
    this.columns = Trees.seq(columns);
  }

  /** Whether few rows are expected, and little has to be searched to find them. */
  static boolean suits(TarnScan scan) {
    ScanPlan plan = scan.plan();
    if (plan.estimatedRows() > MAX_ESTIMATED_ROWS || plan.tasks().size() > MAX_FILES) {
      return false;
    }
    ScanRequest request = scan.request();
    double kept = (double) plan.estimatedRows() / Math.max(1, plan.recordCount());
    // Rows that are scattered bring whole pages of the other columns with them.
    double pagesTouched = Math.min(1, kept * ROWS_PER_PAGE);
    return plan.sizeBytes() * (request.filteredShare() + pagesTouched * request.projectedShare())
            <= MAX_SEARCHED_BYTES
        && plan.tasks().stream()
            .flatMap(task -> task.deletes().stream())
            .allMatch(file -> file.content() == FileContent.POSITION_DELETES);
  }

  /** All the rows, or null if they are too many to gather this way. */
  InternalRow @Nullable [] rows() {
    PartitionReaderFactory factory = scan.readerFactory();
    int threads = Runtime.getRuntime().availableProcessors();
    List<List<InternalRow>> parts =
        Parallel.map(
            Trees.list(scan.inputPartitions()), threads, partition -> read(factory, partition));
    if (resultBytes.get() > MAX_RESULT_BYTES) {
      return null;
    }
    InternalRow[] rows = parts.stream().flatMap(List::stream).toArray(InternalRow[]::new);
    counts.put("numOutputRows", (long) rows.length);
    report();
    return rows;
  }

  private List<InternalRow> read(PartitionReaderFactory factory, InputPartition partition) {
    List<InternalRow> rows = new ArrayList<>();
    UnsafeProjection interpreted = InterpretedUnsafeProjection.createProjection(columns);
    UnsafeProjection generated = null;
    try (PartitionReader<ColumnarBatch> reader = factory.createColumnarReader(partition)) {
      while (resultBytes.get() <= MAX_RESULT_BYTES && reader.next()) {
        ColumnarBatch batch = reader.get();
        if (generated == null && rows.size() + batch.numRows() > FEW_ROWS) {
          generated = UnsafeProjection.create(columns);
        }
        for (int i = 0; i < batch.numRows(); i++) {
          UnsafeRow row = (generated == null ? interpreted : generated).apply(batch.getRow(i));
          resultBytes.addAndGet(row.getSizeInBytes());
          rows.add(row.copy());
        }
      }
      for (CustomTaskMetric metric : reader.currentMetricsValues()) {
        counts.merge(metric.name(), metric.value(), Long::sum);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  /** Shows in the Spark UI what the tasks would have. */
  private void report() {
    for (CustomTaskMetric metric : scan.scan().reportDriverMetrics()) {
      counts.put(metric.name(), metric.value());
    }
    List<SQLMetric> updated = new ArrayList<>();
    counts.forEach(
        (name, value) -> {
          SQLMetric metric = scan.longMetric(name);
          metric.set(value.longValue());
          updated.add(metric);
        });
    String execution = scan.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    SQLMetrics.postDriverMetricUpdates(scan.sparkContext(), execution, Trees.seq(updated));
  }
}
