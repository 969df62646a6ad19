package dev.tarn.spark.read;

import dev.tarn.format.scan.ScanTask;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** What one Spark task reads. */
public interface TaskPartition extends InputPartition {
  List<ScanTask> tasks();
}
