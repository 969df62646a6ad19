package dev.tarn.spark.procedure.changelog;

import static dev.tarn.spark.procedure.api.ArgumentType.BOOLEAN;
import static dev.tarn.spark.procedure.api.ArgumentType.STRING;
import static dev.tarn.spark.procedure.api.ArgumentType.STRING_ARRAY;
import static dev.tarn.spark.procedure.api.ArgumentType.STRING_MAP;
import static dev.tarn.spark.procedure.api.Parameter.TABLE;

import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.changes.ChangesTable;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** {@code create_changelog_view}. */
public final class ChangelogProcedures {
  private static final Parameter<String> VIEW =
      Parameter.optional(
          "changelog_view", STRING, "The view's name; by default the table's, with `_changes`.");
  private static final Parameter<Map<String, String>> OPTIONS =
      Parameter.withDefault(
          "options",
          STRING_MAP,
          Map.of(),
          "`start-snapshot-id` or `start-timestamp`, and `end-snapshot-id` or `end-timestamp`.");
  private static final Parameter<Boolean> COMPUTE_UPDATES =
      Parameter.optional(
          "compute_updates",
          BOOLEAN,
          "Shows a row that one commit replaced as `UPDATE_BEFORE` and `UPDATE_AFTER`. True if"
              + " `identifier_columns` is given.");
  private static final Parameter<List<String>> IDENTIFIER_COLUMNS =
      Parameter.optional(
          "identifier_columns",
          STRING_ARRAY,
          "What makes two rows the same one; by default the table's identifier fields, or else"
              + " the row ids of format version 3.");
  private static final Parameter<Boolean> NET_CHANGES =
      Parameter.withDefault(
          "net_changes", BOOLEAN, false, "Leaves out changes that a later commit undid.");

  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "create_changelog_view",
                  "Creates a temporary view of a table's changes, without the rows that a commit"
                      + " only copied.")
              .takes(TABLE, VIEW, OPTIONS, COMPUTE_UPDATES, IDENTIFIER_COLUMNS, NET_CHANGES)
              .changesNothing()
              .returns("changelog_view STRING", ChangelogProcedures::createView));

  private ChangelogProcedures() {}

  private static List<Row> createView(Call call) {
    TableHandle table = call.table();
    Dataset<Row> feed =
        call.spark()
            .read()
            .options(call.get(OPTIONS))
            .table(call.sqlName(call.tableName()) + "." + ChangesTable.NAME);
    Changelog changelog = new Changelog(table, feed);
    boolean pairs = call.find(COMPUTE_UPDATES).orElse(call.find(IDENTIFIER_COLUMNS).isPresent());
    if (pairs && call.get(NET_CHANGES)) {
      throw call.invalid("net changes cannot be shown as updates. Ask for one or the other.");
    }
    Dataset<Row> rows =
        pairs
            ? changelog.withUpdates(identity(call, table))
            : call.get(NET_CHANGES) ? changelog.net() : changelog.withoutCopies();
    String view =
        call.find(VIEW).orElse(QuotingUtils.quoteIfNeeded(table.name().name() + "_changes"));
    rows.createOrReplaceTempView(view);
    return List.of(RowFactory.create(view));
  }

  /** The name parts of the columns that identify a row. */
  private static List<List<String>> identity(Call call, TableHandle table) {
    Schema schema = table.schema();
    List<Integer> ids =
        call.find(IDENTIFIER_COLUMNS)
            .map(names -> names.stream().map(name -> idOf(schema, name)).toList())
            .orElse(schema.identifierFieldIds());
    if (!ids.isEmpty()) {
      return ids.stream().map(schema::nameParts).toList();
    }
    if (!table.metadataColumns().contains(MetadataColumns.ROW_ID)) {
      throw call.invalid(
          "nothing tells which rows are the same. Give identifier_columns, or set the table's"
              + " identifier fields.");
    }
    return List.of(List.of(MetadataColumns.ROW_ID.name()));
  }

  private static int idOf(Schema schema, String name) {
    return schema.findField(name).orElseThrow(() -> schema.noSuchColumn(List.of(name))).id();
  }
}
