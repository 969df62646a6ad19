package dev.tarn.spark.read;

import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/**
 * A total in the Spark UI. Spark makes one by its class's name, so each needs a public subclass.
 */
public abstract class NamedMetric extends CustomSumMetric {
  private final String name;
  private final String description;

  private record Value(String name, long value) implements CustomTaskMetric {}

  protected NamedMetric(String name, String description) {
    this.name = name;
    this.description = description;
  }

  /** One task's, or the driver's, share of the total. */
  public CustomTaskMetric withValue(long value) {
    return new Value(name, value);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }
}
