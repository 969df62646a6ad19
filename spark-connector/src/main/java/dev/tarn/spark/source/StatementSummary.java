package dev.tarn.spark.source;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;

/** What a snapshot records of its statement: never the text, whose literals may be private. */
public final class StatementSummary {
  /** The summary's key for the kind of statement. */
  public static final String STATEMENT = "tarn.statement";

  private StatementSummary() {}

  /** The entries for the statement that this thread runs, of a kind such as {@code MERGE}. */
  public static Map<String, String> of(String statementKind) {
    SparkContext spark = SparkSession.active().sparkContext();
    Map<String, String> summary = new LinkedHashMap<>();
    summary.put("engine-name", "spark");
    summary.put("engine-version", spark.version());
    summary.put("app-id", spark.applicationId());
    summary.put("app-name", spark.appName());
    summary.put("spark.app.id", spark.applicationId());
    summary.put(STATEMENT, statementKind);
    String executionId = spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    if (executionId != null) {
      summary.put("tarn.execution-id", executionId);
    }
    return summary;
  }
}
