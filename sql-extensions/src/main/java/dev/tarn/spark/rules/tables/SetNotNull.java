package dev.tarn.spark.rules.tables;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.JavaCommand;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.source.SnapshotOptions;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.DdlErrors;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumnSpec;
import org.apache.spark.sql.catalyst.plans.logical.AlterColumns;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/**
 * {@code ALTER COLUMN ... SET NOT NULL}, which Spark would refuse outright: allowed once every
 * branch is seen to hold no null there.
 */
final class SetNotNull extends NodeRule {
  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof AlterColumns alter
        && alter.resolved()
        && alter.table() instanceof ResolvedTable resolved
        && resolved.table() instanceof TarnTable table) {
      List<AlterColumnSpec> specs = Trees.list(alter.specs());
      if (specs.stream().allMatch(SetNotNull::onlySetsNotNull)) {
        List<List<String>> columns =
            specs.stream().map(spec -> Trees.list(spec.column().name())).toList();
        return new JavaCommand(
            "SetNotNull " + table.name(), spark -> run(spark, table.handle(), columns));
      }
    }
    return node;
  }

  private static boolean onlySetsNotNull(AlterColumnSpec spec) {
    return spec.newNullability().contains(false)
        && spec.newDataType().isEmpty()
        && spec.newComment().isEmpty()
        && spec.newPosition().isEmpty()
        && spec.newDefaultExpression().isEmpty()
        && !spec.dropDefault();
  }

  private static void run(SparkSession spark, TableHandle table, List<List<String>> columns) {
    DdlErrors.naming(
        "alter",
        table.name(),
        () -> {
          columns.forEach(column -> checkNoNulls(spark, table, column));
          return table.commit(attempt -> require(attempt, table.metadata(), columns));
        });
    spark.catalog().refreshTable(table.sqlName());
  }

  private static void checkNoNulls(SparkSession spark, TableHandle table, List<String> column) {
    Schema schema = table.schema();
    int fieldId = schema.findField(column).orElseThrow(() -> schema.noSuchColumn(column)).id();
    if (schema.isRepeated(fieldId)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "'%s' is inside a list or map, so it cannot be made NOT NULL. Add a CHECK constraint instead."
              .formatted(schema.nameOf(fieldId)));
    }
    List<String> name = schema.nameParts(fieldId);
    // A field of a struct that is itself null does not count.
    String condition =
        SparkTransforms.quote(name)
            + " IS NULL"
            + (name.size() == 1
                ? ""
                : " AND "
                    + SparkTransforms.quote(name.subList(0, name.size() - 1))
                    + " IS NOT NULL");
    table
        .metadata()
        .refs()
        .forEach(
            (ref, head) -> {
              if (head.isBranch()
                  && !spark
                      .read()
                      .option(SnapshotOptions.BRANCH.name(), ref)
                      .table(table.sqlName())
                      .where(condition)
                      .isEmpty()) {
                throw new TarnException(
                    ErrorCode.SCHEMA_MISMATCH,
                    "Column '%s' holds NULL on branch '%s'. Update or delete those rows first."
                        .formatted(schema.nameOf(fieldId), ref));
              }
            });
  }

  private static List<Change> require(
      Attempt attempt, TableMetadata checked, List<List<String>> columns) {
    if (!attempt.base().refs().equals(checked.refs())
        || attempt.base().currentSchemaId() != checked.currentSchemaId()) {
      throw new TarnException(
          ErrorCode.COMMIT_CONFLICT,
          "The table changed while its rows were being checked. Run the statement again.");
    }
    SchemaUpdate update = new SchemaUpdate(attempt.base());
    columns.forEach(update::require);
    return update.changes();
  }
}
