package dev.tarn.bench.workload;

import dev.tarn.bench.data.Shape;
import dev.tarn.bench.data.Sources;
import dev.tarn.bench.data.Tables;
import dev.tarn.bench.run.Engine;
import dev.tarn.bench.run.Meter;
import dev.tarn.bench.run.Options;
import dev.tarn.bench.run.Table;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.VariantType;

/** What a workload has at hand when it runs on one engine and one shape. */
public record Trial(Engine engine, Shape shape, Sources sources, Tables tables, Meter meter) {
  SparkSession spark() {
    return sources.spark();
  }

  Options options() {
    return sources.options();
  }

  Dataset<Row> source() {
    return sources.of(shape);
  }

  Dataset<Row> select(Table table, List<String> columns, String where) {
    return options().api.select(spark(), table, columns, where);
  }

  /** The largest value of a column of whole numbers in the source. */
  long largest(String column) {
    return sources
        .kept(
            shape.name() + "-largest-" + column,
            () -> source().selectExpr("CAST(max(" + column + ") AS BIGINT) AS largest"))
        .first()
        .getLong(0);
  }

  /** Has the engines' tables compared, by a hash over every cell. */
  void checkContents(Table table) {
    String cells =
        Arrays.stream(source().schema().fields())
            .map(Trial::hashable)
            .collect(Collectors.joining(", "));
    meter.checkAfterwards(
        select(table, List.of("count(*)", "bit_xor(xxhash64(" + cells + "))"), ""));
  }

  private static String hashable(StructField field) {
    return field.dataType() instanceof VariantType ? "to_json(" + field.name() + ")" : field.name();
  }
}
