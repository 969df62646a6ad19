package dev.tarn.spark.rules.write;

import dev.tarn.format.metadata.Change;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.Ahead;
import dev.tarn.spark.rules.CatalogName;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.InsertIntoStatement;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;

/**
 * Deals with a write by name whose rows have columns that the table lacks: it evolves the table if
 * asked to, and otherwise shows the difference. It runs with the hints, which is before Spark would
 * refuse the write.
 */
final class FitSchema extends Rule<LogicalPlan> {
  private final SparkSession session;

  FitSchema(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand write && write.isByName()) {
      return fit(plan, (LogicalPlan) write.table(), write.query(), WriteCommands.options(plan));
    }
    if (plan instanceof InsertIntoStatement insert && insert.byName()) {
      return fit(plan, insert.table(), insert.query(), Map.of());
    }
    return plan;
  }

  private LogicalPlan fit(
      LogicalPlan command, LogicalPlan table, LogicalPlan query, Map<String, String> options) {
    if (!isInTarnCatalog(table)
        || !(relationOf(table) instanceof DataSourceV2Relation relation)
        || !(relation.table() instanceof TarnTable target)) {
      return command;
    }
    LogicalPlan rows = Ahead.query(session, query);
    if (!rows.resolved()) {
      return command;
    }
    TableHandle handle = target.handle();
    SchemaDifference difference = new SchemaDifference(handle.metadata(), rows.schema());
    DataSourceV2Relation fitted = relation;
    if (asksToMerge(
        options.isEmpty() ? relation.options() : new CaseInsensitiveStringMap(options))) {
      List<Change> changes = difference.merge();
      fitted =
          changes.isEmpty() ? relation : WriteCommands.over(relation, handle.withPending(changes));
      StructType complete = difference.withMissingNestedFields(rows.schema());
      if (!complete.equals(rows.schema())) {
        rows = Project.matchSchema(rows, complete, conf());
      }
    } else if (!difference.extraColumns().isEmpty()) {
      refuse(handle, difference);
    }
    return WriteCommands.replacing(WriteCommands.replacing(command, table, fitted), query, rows);
  }

  private boolean isInTarnCatalog(LogicalPlan table) {
    if (table instanceof UnresolvedRelation named) {
      return CatalogName.resolveTable(session, named.multipartIdentifier()).isPresent();
    }
    return table instanceof DataSourceV2Relation;
  }

  private LogicalPlan relationOf(LogicalPlan table) {
    LogicalPlan found = Ahead.apart(session, table);
    return found instanceof SubqueryAlias alias ? alias.child() : found;
  }

  private static boolean asksToMerge(Map<String, String> options) {
    String inSession =
        SQLConf.get()
            .getConfString(WriteOptions.SESSION_PREFIX + WriteOptions.MERGE_SCHEMA.name(), "false");
    return WriteOptions.MERGE_SCHEMA
        .findIn(options)
        .or(() -> WriteOptions.MERGE_SCHEMA.named("mergeSchema").findIn(options))
        .orElseGet(() -> WriteOptions.MERGE_SCHEMA.parse(inSession));
  }

  /** Callers catch Spark's AnalysisException here, which Java takes for a checked exception. */
  @SuppressWarnings("unchecked")
  private static <E extends Exception> void refuse(TableHandle table, SchemaDifference difference)
      throws E {
    String message =
        """
        Cannot write to %s: the data has columns that the table does not.
        %s
        Leave them out, add them with ALTER TABLE, or set the write option mergeSchema to true.\
        """
            .formatted(table.sqlName(), difference);
    throw (E)
        new AnalysisException(
            message,
            Option.empty(),
            Option.empty(),
            Option.empty(),
            Option.apply("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS"),
            Trees.map(
                Map.of(
                    "tableName",
                    table.sqlName(),
                    "extraColumns",
                    String.join(", ", difference.extraColumns()))),
            new QueryContext[0]);
  }
}
