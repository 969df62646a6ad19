package dev.tarn.spark.rules.stream;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.lower;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.row_number;
import static org.apache.spark.sql.functions.rpad;
import static org.apache.spark.sql.functions.rtrim;
import static org.apache.spark.sql.functions.when;

import dev.tarn.format.changes.ChangeReader;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.ColumnDeclarations;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.VarcharType;

/**
 * A micro-batch as the source of an upsert. Its names are quoted for SQL.
 *
 * @param table the newest version, with any new columns pending
 * @param storedColumns the columns of the rows that go into the table
 */
record UpsertInput(
    TableHandle table, Map<String, String> options, Dataset<Row> rows, List<String> storedColumns) {
  /** The column that says whether a row deletes its key. */
  static final String DELETES = "_tarn_deletes";

  private static final String ARRIVAL = "_tarn_arrival";
  private static final String RANK = "_tarn_rank";

  /** Holds the rows to the table's schema, but for columns that only describe a change. */
  static UpsertInput of(Sink sink, Dataset<Row> rows) {
    Schema schema = sink.table().schema();
    String[] describing =
        describingColumns(sink.options(), rows)
            .filter(name -> schema.findField(List.of(name)).isEmpty())
            .toArray(String[]::new);
    Dataset<Row> stored = rows.drop(describing);
    return new UpsertInput(
        sink.fit(stored.queryExecution().analyzed()).table().handle(),
        sink.options(),
        rows,
        Arrays.stream(stored.columns()).map(QuotingUtils::quoteIdentifier).toList());
  }

  List<String> keys() {
    Schema schema = table.schema();
    if (schema.identifierFieldIds().isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot upsert into %s: it has no key. Give it one with ALTER TABLE ... SET IDENTIFIER FIELDS."
              .formatted(table.name()));
    }
    return schema.identifierFieldIds().stream()
        .map(id -> SparkTransforms.quote(schema.nameParts(id)))
        .toList();
  }

  /** The ordering column, if the table has it too. */
  Optional<String> storedOrder() {
    return orderField().map(field -> SparkTransforms.quote(table.schema().nameParts(field.id())));
  }

  Dataset<Row> newestOfEachKey() {
    List<Column> newestFirst = new ArrayList<>();
    order(options).ifPresent(order -> newestFirst.add(order.desc_nulls_last()));
    newestFirst.add(col(ARRIVAL).desc());
    WindowSpec ofKey =
        Window.partitionBy(keys().stream().map(key -> col(key)).toArray(Column[]::new))
            .orderBy(newestFirst.toArray(Column[]::new));
    return withStoredKeys(rows.withColumn(DELETES, deletes(options)))
        .withColumn(ARRIVAL, monotonically_increasing_id())
        .withColumn(RANK, row_number().over(ofKey))
        .where(col(RANK).equalTo(1));
  }

  /** Keys that differ in the stream, such as two times of one date, may be one key in the table. */
  private Dataset<Row> withStoredKeys(Dataset<Row> given) {
    Dataset<Row> result = given;
    for (int id : table.schema().identifierFieldIds()) {
      List<String> name = table.schema().nameParts(id);
      Column stored = asStored(col(SparkTransforms.quote(name)), table.schema().field(id));
      if (name.size() > 1) {
        stored =
            col(QuotingUtils.quoteIdentifier(name.get(0)))
                .withField(SparkTransforms.quote(name.subList(1, name.size())), stored);
      }
      result = result.withColumn(name.get(0), stored);
    }
    return result;
  }

  private Column asStored(Column given, Field field) {
    Column key = given.try_cast(SparkTypes.toSpark(field.type()));
    DataType declared = ColumnDeclarations.typeOf(field, table.metadata().properties());
    if (declared instanceof CharType text) {
      return ifItFits(key, text.length(), rpad(key, text.length(), " "));
    } else if (declared instanceof VarcharType text) {
      return ifItFits(key, text.length(), key.substr(1, text.length()));
    }
    return field.type() == Primitive.UUID ? lower(key) : key;
  }

  /** Only spaces may be cut off. A key that is too long stays so, for the write to refuse. */
  private static Column ifItFits(Column key, int limit, Column fitted) {
    return when(length(rtrim(key)).leq(limit), fitted).otherwise(key);
  }

  private Optional<Field> orderField() {
    return WriteOptions.UPSERT_ORDER_BY
        .findIn(options)
        .map(UpsertInput::nameParts)
        .flatMap(table.schema()::findField);
  }

  /** Those that the options name, and those of a change feed. */
  private static Stream<String> describingColumns(Map<String, String> options, Dataset<Row> rows) {
    LogicalPlan uses =
        rows.select(deletes(options), order(options).orElse(lit(0))).queryExecution().analyzed();
    return Stream.concat(
        Trees.list(uses.references().toSeq()).stream().map(Attribute::name),
        ChangeReader.COLUMNS.stream().map(Field::name));
  }

  private static Optional<Column> order(Map<String, String> options) {
    return WriteOptions.UPSERT_ORDER_BY.findIn(options).map(name -> col(name.strip()));
  }

  private static List<String> nameParts(String name) {
    return Trees.list(UnresolvedAttribute.parseAttributeName(name.strip()));
  }

  private static Column deletes(Map<String, String> options) {
    return coalesce(
        expr(WriteOptions.UPSERT_DELETE_WHEN.findIn(options).orElse("false")), lit(false));
  }
}
