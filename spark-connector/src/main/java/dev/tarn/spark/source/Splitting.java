package dev.tarn.spark.source;

import dev.tarn.format.scan.TaskPacker;
import dev.tarn.format.settings.ReadProperties;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** How a read is shared among Spark's tasks, by its options and then the table's properties. */
public final class Splitting {
  private Splitting() {}

  public static TaskPacker packer(
      TableHandle table, Map<String, String> options, double readFraction) {
    Map<String, String> properties = table.metadata().properties();
    return new TaskPacker(
        SparkSession.active().sparkContext().defaultParallelism(),
        ReadOptions.SPLIT_SIZE_BYTES
            .findIn(options)
            .orElseGet(() -> ReadProperties.SPLIT_SIZE_BYTES.from(properties)),
        ReadOptions.OPEN_FILE_COST_BYTES
            .findIn(options)
            .orElseGet(() -> ReadProperties.OPEN_FILE_COST_BYTES.from(properties)),
        readFraction);
  }
}
