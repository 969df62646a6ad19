package dev.tarn.spark.read;

import dev.tarn.format.scan.ScanTask;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.HasPartitionKey;

/** Tasks that share a partition key, which lets Spark join or group without a shuffle. */
public record KeyedTaskGroup(List<ScanTask> tasks, InternalRow partitionKey)
    implements TaskPartition, HasPartitionKey {
  public KeyedTaskGroup {
    tasks = List.copyOf(tasks);
  }
}
