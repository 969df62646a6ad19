package dev.tarn.cli;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_csv;
import static org.apache.spark.sql.functions.to_json;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** How a result is printed. Spark renders the values; CSV and JSON stream a partition at a time. */
enum ResultFormat {
  TABLE {
    @Override
    void print(Dataset<Row> result, PrintWriter out) {
      String table =
          ((org.apache.spark.sql.classic.Dataset<Row>) result).showString(MAX_TABLE_ROWS, 0, false);
      out.println(table.stripTrailing());
    }
  },
  CSV {
    @Override
    void print(Dataset<Row> result, PrintWriter out) {
      Column[] names =
          Arrays.stream(result.columns()).map(name -> lit(name)).toArray(Column[]::new);
      printLines(result.sparkSession().range(1).select(to_csv(struct(names), CSV_OPTIONS)), out);
      printLines(
          numbered(result).select(to_csv(row(result, cell -> cell.cast("string")), CSV_OPTIONS)),
          out);
    }
  },
  JSON {
    @Override
    void print(Dataset<Row> result, PrintWriter out) {
      printLines(numbered(result).select(to_json(row(result, cell -> cell), JSON_OPTIONS)), out);
    }
  };

  /** A table is held in memory to be aligned; it says so when it leaves rows out. */
  private static final int MAX_TABLE_ROWS = 10_000;

  private static final Map<String, String> CSV_OPTIONS =
      Map.of(
          "escape", "\"", "ignoreLeadingWhiteSpace", "false", "ignoreTrailingWhiteSpace", "false");
  private static final Map<String, String> JSON_OPTIONS =
      Map.of(
          "ignoreNullFields", "false",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  abstract void print(Dataset<Row> result, PrintWriter out);

  /** The result with columns named by position, since their own names may repeat or hold dots. */
  private static Dataset<Row> numbered(Dataset<Row> result) {
    return result.toDF(
        IntStream.range(0, result.columns().length).mapToObj(i -> "c" + i).toArray(String[]::new));
  }

  /** The columns of {@link #numbered} as one struct, under their own names. */
  private static Column row(Dataset<Row> result, UnaryOperator<Column> convert) {
    String[] names = result.columns();
    return struct(
        IntStream.range(0, names.length)
            .mapToObj(i -> convert.apply(col("c" + i)).as(names[i]))
            .toArray(Column[]::new));
  }

  private static void printLines(Dataset<Row> lines, PrintWriter out) {
    lines.toLocalIterator().forEachRemaining(line -> out.println(line.getString(0)));
  }
}
