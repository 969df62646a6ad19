package dev.tarn.cli;

import java.io.IOException;
import java.io.PrintWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs statements, with their results on one stream and their errors on the other. */
record StatementRunner(
    SparkSession spark, ResultFormat format, boolean verbose, PrintWriter out, PrintWriter err) {

  /** Stops at the first failure, and returns whether there was none. */
  boolean run(Script script) {
    for (Script.Statement statement : script.statements()) {
      try {
        Dataset<Row> result = spark.sql(statement.sql());
        if (result.columns().length > 0) {
          format.print(result, out);
        }
        if (out.checkError()) {
          throw new IOException("Its result could not be written: the output is full or closed.");
        }
      } catch (Exception e) {
        // Spark throws checked exceptions without declaring them.
        err.printf(
            "Error at %s, line %d: %s%n",
            script.source(), statement.line(), ErrorText.of(e, verbose));
        return false;
      } finally {
        out.flush();
        err.flush();
      }
    }
    return true;
  }
}
