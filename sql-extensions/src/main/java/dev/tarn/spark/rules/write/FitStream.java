package dev.tarn.spark.rules.write;

import dev.tarn.format.catalog.Table;
import dev.tarn.spark.compat.WritePlans;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import dev.tarn.spark.table.TarnTable;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.AppendData;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.streaming.sources.WriteToMicroBatchDataSource;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Treats a micro-batch's rows as an append by name would be: matched with the table's columns of
 * the moment, cast, and checked against its constraints. Spark does none of this for streams.
 */
final class FitStream extends Rule<LogicalPlan> {
  private final SparkSession session;

  FitStream(SparkSession session) {
    this.session = session;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (!(plan instanceof WriteToMicroBatchDataSource batch
            && WritePlans.sink(batch) instanceof TarnTable table)
        || !batch.query().resolved()
        || isUpsert(batch)) {
      return plan;
    }

    DataSourceV2Relation current =
        DataSourceV2Relation.create(
            new TarnTable(reloaded(table.handle())), Option.empty(), Option.empty());
    LogicalPlan analyzed =
        session.sessionState().analyzer().execute(WritePlans.asAppend(batch, current));
    session.sessionState().analyzer().checkAnalysis(analyzed);
    AppendData append = (AppendData) analyzed;
    return WritePlans.with(batch, ((DataSourceV2Relation) append.table()).table(), append.query());
  }

  /** An upsert's MERGE does all this itself. */
  private static boolean isUpsert(WriteToMicroBatchDataSource batch) {
    return WriteOptions.UPSERT.from(
        new CaseInsensitiveStringMap(CollectionConverters.asJava(batch.writeOptions())));
  }

  /** A table that was dropped and created again is another one, which the commit refuses. */
  private static TableHandle reloaded(TableHandle started) {
    Table now = started.catalog().load(started.name());
    return Objects.equals(now.metadata().uuid(), started.metadata().uuid())
        ? TableHandle.of(started.catalogName(), started.catalog(), now)
            .writingTo(started.inSession().branch())
        : started;
  }
}
