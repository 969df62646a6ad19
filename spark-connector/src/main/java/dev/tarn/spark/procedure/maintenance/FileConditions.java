package dev.tarn.spark.procedure.maintenance;

import static org.apache.spark.sql.functions.lit;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.spark.procedure.api.ArgumentType;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Parameter;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.source.TableHandle;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a {@code where} argument into the filter that a query with it would choose files by. */
final class FileConditions {
  static final Parameter<String> WHERE =
      Parameter.optional(
          "where",
          ArgumentType.STRING,
          "A condition in SQL. Only files in which a row may match are considered.");

  private FileConditions() {}

  static Expression of(Call call, TableHandle table) {
    return call.find(WHERE)
        .map(condition -> pushedDown(call, table, condition))
        .orElse(Constant.TRUE);
  }

  private static Expression pushedDown(Call call, TableHandle table, String condition) {
    LogicalPlan query =
        call.spark()
            .table(table.sqlName())
            .where(condition)
            .select(lit(1))
            .queryExecution()
            .analyzed();
    if (!query.subqueriesAll().isEmpty()) {
      throw call.invalid("'where' cannot hold a subquery. Write its result out as values.");
    }
    LogicalPlan optimized = call.spark().sessionState().optimizer().execute(query);
    LogicalPlan leaf = CollectionConverters.asJava(optimized.collectLeaves()).get(0);
    // Spark leaves the table out of a query whose condition can never hold.
    return leaf instanceof DataSourceV2ScanRelation relation
            && relation.scan() instanceof TarnScan scan
        ? scan.pushedFilter()
        : Constant.FALSE;
  }
}
