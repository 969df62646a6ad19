package dev.tarn.spark.rules.stream;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.compat.WritePlans;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.EvolvingCatalog;
import dev.tarn.spark.table.TableLoader;
import dev.tarn.spark.table.TarnTable;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** The table that a stream writes to, at its branch. */
record Sink(SparkSession session, TableHandle table, Map<String, String> options) {
  /**
   * Rows that are cast and checked for a table.
   *
   * @param table with any new columns pending
   */
  record Fit(TarnTable table, LogicalPlan rows) {}

  /**
   * The newest version of the table that a stream began with. One that was dropped and created
   * again is another table, which the commit refuses.
   */
  static Sink latest(SparkSession session, TableHandle started, Map<String, String> options) {
    TableHandle target = started.writing(options);
    Table now = started.catalog().load(started.name());
    if (Objects.equals(now.metadata().uuid(), started.metadata().uuid())) {
      target =
          TableHandle.of(started.catalogName(), started.catalog(), now).writingTo(target.branch());
    }
    return new Sink(session, target, options);
  }

  /**
   * A relation that stays at this version of the table. Its catalog has the transforms by which
   * Spark shuffles, which a stream started by {@code format} and a path would lack.
   */
  static DataSourceV2Relation relationOf(TarnTable table) {
    TableName name = table.handle().name();
    return DataSourceV2Relation.create(
        table,
        Option.<CatalogPlugin>apply(new EvolvingCatalog(table.handle())),
        Option.apply(TableLoader.identifierOf(name)));
  }

  /** Does to rows what an append by name would. */
  Fit fit(LogicalPlan rows) {
    TarnTable target = new TarnTable(table);
    if (takesAsTheyAre(target, rows.schema())) {
      return new Fit(target, rows);
    }
    DataSourceV2Relation current =
        DataSourceV2Relation.create(target, Option.empty(), Option.empty());
    Analyzer analyzer = session.sessionState().analyzer();
    LogicalPlan analyzed = analyzer.execute(WritePlans.appendByName(current, rows, options));
    analyzer.checkAnalysis(analyzed);
    AppendData append = (AppendData) analyzed;
    return new Fit((TarnTable) ((DataSourceV2Relation) append.table()).table(), append.query());
  }

  /** Spares most micro-batches an analysis. No rows have a VARCHAR type, so lengths get checked. */
  private static boolean takesAsTheyAre(TarnTable table, StructType rows) {
    StructType columns = CatalogV2Util.v2ColumnsToStructType(table.columns());
    return table.constraints().length == 0
        && columns.equals(columns.asNullable())
        && DataType.equalsIgnoreNullability(rows, columns);
  }
}
