package dev.tarn.bench.data;

import dev.tarn.bench.run.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Plain Parquet files that tables are loaded from. Each set is generated once and kept. */
public record Sources(SparkSession spark, Options options) {
  /** Where things generated at this scale are kept. */
  public Path folder() {
    return options.data.toAbsolutePath().resolve(options.scaleName());
  }

  public Dataset<Row> of(Shape shape) {
    return shape.equals(Shapes.LINEITEM)
        ? shape.rows().apply(this)
        : kept(shape.name(), () -> shape.rows().apply(this));
  }

  public Dataset<Row> tpch(String table) {
    return kept(table, () -> TpchData.generate(spark, table, options.scale));
  }

  /** Reads the named files, after writing them from {@code rows} if they are missing. */
  public Dataset<Row> kept(String name, Supplier<Dataset<Row>> rows) {
    Path target = folder().resolve(name);
    if (!Files.exists(target)) {
      Path partial = folder().resolve(name + ".partial");
      rows.get().write().mode("overwrite").parquet(partial.toString());
      try {
        Files.move(partial, target);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return spark.read().parquet(target.toString());
  }
}
