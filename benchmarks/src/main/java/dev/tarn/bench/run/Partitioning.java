package dev.tarn.bench.run;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.date_format;

import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** How a new table is partitioned, in SQL and in the DataFrame API. */
public record Partitioning(Kind kind, String column) {
  public static final Partitioning NONE = new Partitioning(Kind.NONE, "");

  /** The transform of the column. */
  public enum Kind {
    NONE,
    IDENTITY,
    MONTHS
  }

  /** Delta and Parquet have no transforms, so they partition by a further column. */
  Dataset<Row> withPartitionColumn(Dataset<Row> rows, Engine engine) {
    return kind == Kind.MONTHS && !engine.usesIcebergFormat()
        ? rows.withColumn("month", date_format(col(column), "yyyy-MM"))
        : rows;
  }

  Optional<String> sql(Engine engine) {
    return switch (kind) {
      case NONE -> Optional.empty();
      case IDENTITY -> Optional.of(column);
      case MONTHS -> Optional.of(engine.usesIcebergFormat() ? "months(" + column + ")" : "month");
    };
  }

  Optional<Column> expression(Engine engine) {
    return kind == Kind.MONTHS && engine.usesIcebergFormat()
        ? Optional.of(functions.months(col(column)))
        : sql(engine).map(name -> col(name));
  }
}
