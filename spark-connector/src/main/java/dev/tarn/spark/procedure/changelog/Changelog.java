package dev.tarn.spark.procedure.changelog;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.when;

import dev.tarn.format.changes.ChangeTask;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;

/** Queries over a table's raw feed. */
record Changelog(TableHandle table, Dataset<Row> feed) {
  private static final Column TYPE = col(MetadataColumns.CHANGE_TYPE.name());
  private static final Column ORDINAL = col(MetadataColumns.CHANGE_ORDINAL.name());
  private static final Column IS_INSERT = TYPE.equalTo(ChangeTask.Type.INSERT.name());
  private static final String ROW_KEY = "__tarn_row_key";
  private static final String SURVIVES = "__tarn_survives";

  private static final Map<String, String> EXACT_JSON =
      Map.of(
          "ignoreNullFields", "false",
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** Without the rows that a commit deleted and inserted unchanged. */
  Dataset<Row> withoutCopies() {
    return feedColumns(cancel(feed, ORDINAL));
  }

  /** Without the rows that any commits deleted and inserted unchanged. */
  Dataset<Row> net() {
    return feedColumns(cancel(withoutCopies()));
  }

  /** As {@link #withoutCopies}, with a commit's delete and insert of one row shown as an update. */
  Dataset<Row> withUpdates(List<List<String>> identity) {
    Column[] keyParts = identity.stream().map(Changelog::column).toArray(Column[]::new);
    boolean isLineage = identity.equals(List.of(List.of(MetadataColumns.ROW_ID.name())));
    Column key = col(ROW_KEY);
    Dataset<Row> rows = cancel(feed.withColumn(ROW_KEY, struct(keyParts)), ORDINAL, key);
    WindowSpec sameRow = Window.partitionBy(ORDINAL, key);
    Column inserts = count_if(IS_INSERT).over(sameRow);
    Column deletes = count_if(IS_INSERT.unary_$bang()).over(sameRow);
    Column unpaired = inserts.equalTo(0).or(deletes.equalTo(0));
    if (isLineage) {
      // Rows from before the upgrade to version 3 have no id.
      unpaired = unpaired.or(key.getField(MetadataColumns.ROW_ID.name()).isNull());
    }
    String ambiguous =
        ("Cannot pair the updates of %s: one commit changed several rows with the same identifier."
                + " Give identifier_columns that are unique.")
            .formatted(table.name());
    Column type =
        when(unpaired, TYPE)
            .when(inserts.plus(deletes).gt(2), raise_error(lit(ambiguous)))
            .when(IS_INSERT, "UPDATE_AFTER")
            .otherwise("UPDATE_BEFORE");
    return feedColumns(rows.withColumn(MetadataColumns.CHANGE_TYPE.name(), type));
  }

  /** Lets equal rows' inserts and deletes cancel in pairs; the latest of the rest remain. */
  private Dataset<Row> cancel(Dataset<Row> rows, Column... within) {
    List<Column> keys = new ArrayList<>(List.of(within));
    table.schema().fields().forEach(field -> keys.add(comparable(field)));
    WindowSpec equal = Window.partitionBy(keys.toArray(Column[]::new));
    Column surplus = sum(when(IS_INSERT, 1).otherwise(-1)).over(equal);
    Column fromLastInsert = row_number().over(equal.orderBy(IS_INSERT.desc(), ORDINAL.desc()));
    Column fromLastDelete = row_number().over(equal.orderBy(IS_INSERT.asc(), ORDINAL.desc()));
    Column survives =
        when(surplus.gt(0), fromLastInsert).otherwise(fromLastDelete).leq(abs(surplus));
    return rows.withColumn(SURVIVES, survives).where(col(SURVIVES));
  }

  /** Spark cannot group maps or variants, and would take the two zeros for one. */
  private static Column comparable(Field field) {
    Column column = column(List.of(field.name()));
    return field.type().isOrdered() && !field.type().isFloatingPoint()
        ? column
        : to_json(struct(column, column.isNull()), EXACT_JSON);
  }

  private Dataset<Row> feedColumns(Dataset<Row> rows) {
    return rows.select(
        Arrays.stream(feed.columns()).map(name -> column(List.of(name))).toArray(Column[]::new));
  }

  private static Column column(List<String> nameParts) {
    return col(QuotingUtils.quoted(nameParts.toArray(String[]::new)));
  }
}
