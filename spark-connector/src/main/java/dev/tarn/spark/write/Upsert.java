package dev.tarn.spark.write;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.row_number;

import dev.tarn.format.commit.CommitConflict;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.settings.RowLevelProperties;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.source.SnapshotOptions;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/** Applies rows to a table by its identifier fields, as one MERGE of the newest row of each key. */
final class Upsert {
  private static final String ARRIVAL = "_tarn_arrival";
  private static final String RANK = "_tarn_rank";
  private static final String DELETES = "_tarn_deletes";

  private final WriteSettings settings;
  private final TableHandle table;
  private final List<String> keys;

  Upsert(WriteSettings settings) {
    this.settings = settings;
    this.table = settings.handle();
    this.keys =
        table.schema().identifierFieldIds().stream()
            .map(id -> SparkTransforms.quote(table.schema().nameParts(id)))
            .toList();
    if (keys.isEmpty()) {
      throw WriteErrors.noKeyToUpsertBy(table.name());
    }
  }

  void run(Dataset<Row> rows) {
    SparkSession spark = rows.sparkSession();
    String view = "tarn_upsert_" + UUID.randomUUID().toString().replace("-", "");
    newestOfEachKey(rows).createOrReplaceTempView(view);
    try {
      runUntilItLands(spark, mergeFrom(view));
    } finally {
      spark.catalog().dropTempView(view);
    }
  }

  /**
   * A MERGE over such input does not rerun itself. A micro-batch may be, as a restart would, so a
   * compaction need not stop the stream.
   */
  private void runUntilItLands(SparkSession spark, String merge) {
    for (int rerunsLeft = RowLevelProperties.MAX_RERUNS.from(table.metadata().properties());
        ;
        rerunsLeft--) {
      try {
        spark.sql(merge);
        return;
      } catch (TarnException e) {
        if (rerunsLeft == 0
            || !(e.getCause() instanceof CommitConflict conflict && conflict.curedByRerun())) {
          throw e;
        }
      }
    }
  }

  private Dataset<Row> newestOfEachKey(Dataset<Row> rows) {
    List<Column> newestFirst = new ArrayList<>();
    orderColumn().ifPresent(name -> newestFirst.add(col(name).desc_nulls_last()));
    newestFirst.add(col(ARRIVAL).desc());
    WindowSpec ofKey =
        Window.partitionBy(keys.stream().map(key -> col(key)).toArray(Column[]::new))
            .orderBy(newestFirst.toArray(Column[]::new));
    String deleteWhen = WriteOptions.UPSERT_DELETE_WHEN.findIn(settings.options()).orElse("false");
    return rows.withColumn(ARRIVAL, monotonically_increasing_id())
        .withColumn(RANK, row_number().over(ofKey))
        .where(col(RANK).equalTo(1))
        .withColumn(DELETES, coalesce(expr(deleteWhen), lit(false)));
  }

  private String mergeFrom(String view) {
    String sameKey =
        keys.stream().map("t.%1$s = s.%1$s"::formatted).collect(Collectors.joining(" AND "));
    // A row that comes late must not undo a newer one, where the table keeps what tells them apart.
    String isNotOlder =
        WriteOptions.UPSERT_ORDER_BY
            .findIn(settings.options())
            .flatMap(table.schema()::findField)
            .flatMap(field -> orderColumn())
            .map("(t.%1$s IS NULL OR s.%1$s >= t.%1$s)"::formatted)
            .orElse("true");
    return """
    MERGE INTO %1$s t USING %2$s s ON %3$s
    WHEN MATCHED AND %4$s AND s.%5$s THEN DELETE
    WHEN MATCHED AND %4$s THEN UPDATE SET *
    WHEN NOT MATCHED AND NOT s.%5$s THEN INSERT *\
    """
        .formatted(targetName(), view, sameKey, isNotOlder, DELETES);
  }

  private Optional<String> orderColumn() {
    return WriteOptions.UPSERT_ORDER_BY
        .findIn(settings.options())
        .map(name -> SparkTransforms.quote(List.of(name.strip())));
  }

  private String targetName() {
    boolean isImplied =
        table.branch().equals(SnapshotRef.MAIN) || SnapshotOptions.wapBranch().isPresent();
    return table.sqlName()
        + (isImplied ? "" : "." + SparkTransforms.quote(List.of("branch_" + table.branch())));
  }
}
