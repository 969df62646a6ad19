package dev.tarn.bench.data;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A kind of data, and the parts of SQL from which the workloads make their statements about it.
 * {@link Shapes} lists them.
 *
 * @param sums aggregates over the columns that make the shape what it is
 * @param filter draws a condition that keeps about 0.1% of the rows
 * @param filteredSums aggregates for the rows that the filter keeps
 */
public record Shape(
    String name,
    Function<Sources, Dataset<Row>> rows,
    Layout layout,
    Roles roles,
    List<String> sums,
    Function<SplittableRandom, String> filter,
    List<String> filteredSums) {

  /**
   * Which column does what.
   *
   * @param keys the columns that identify a row
   * @param clustered a whole number that rises through the data
   * @param scattered a whole number in no order
   * @param amount the number that updates change
   */
  public record Roles(List<String> keys, String clustered, String scattered, String amount) {}

  /** The name as SQL allows it. */
  public String tableName() {
    return name.replace('-', '_');
  }

  /** Variant columns need version 3. */
  public int leastFormatVersion() {
    return name.equals("variant") ? 3 : 1;
  }
}
