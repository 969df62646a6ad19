package dev.tarn.it;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;

/** One engine's Spark session on a {@link Lake}, giving rows as text. */
public final class Session {
  private final SparkSession spark;

  Session(SparkSession spark) {
    this.spark = spark;
  }

  /** The session, made this thread's active one, for the DataFrame API and settings. */
  public SparkSession spark() {
    SparkSession.setActiveSession(spark);
    return spark;
  }

  /** Runs statements in order, and drops their rows. */
  public void run(String... statements) {
    for (String statement : statements) {
      query(statement);
    }
  }

  public Result query(String sql) {
    return Result.of(spark().sql(sql));
  }

  /** Each row's cells, cast to string and joined by {@code " | "}. See {@link Result}. */
  public List<String> rows(String sql) {
    return query(sql).lines();
  }

  /** As {@link #rows(String)}, for a DataFrame of this session. */
  public List<String> rows(Dataset<?> frame) {
    spark();
    return Result.of(frame).lines();
  }

  /** The only row of a query, as text. */
  public String value(String sql) {
    List<String> rows = rows(sql);
    if (rows.size() != 1) {
      throw new AssertionError("Expected one row from " + sql + ", but got " + rows);
    }
    return rows.get(0);
  }
}
