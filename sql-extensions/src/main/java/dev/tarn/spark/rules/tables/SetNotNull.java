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
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.table.ConstraintCheck;
import dev.tarn.spark.table.DdlErrors;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import java.util.Set;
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
          columns.forEach(column -> checkNotRepeated(table.schema(), column));
          List<Change> changes = requiring(table.metadata(), columns);
          new ConstraintCheck(table, table.table(), changes).run(Set.of());
          return table.commit(attempt -> require(attempt, table.metadata(), columns));
        });
    spark.catalog().refreshTable(table.sqlName());
  }

  private static void checkNotRepeated(Schema schema, List<String> column) {
    int fieldId = schema.findField(column).orElseThrow(() -> schema.noSuchColumn(column)).id();
    if (schema.isRepeated(fieldId)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "'%s' is inside a list or map, so it cannot be made NOT NULL. Add a CHECK constraint instead."
              .formatted(schema.nameOf(fieldId)));
    }
  }

  private static List<Change> require(
      Attempt attempt, TableMetadata checked, List<List<String>> columns) {
    if (!attempt.base().refs().equals(checked.refs())
        || attempt.base().currentSchemaId() != checked.currentSchemaId()) {
      throw new TarnException(
          ErrorCode.COMMIT_CONFLICT,
          "The table changed while its rows were being checked. Run the statement again.");
    }
    return requiring(attempt.base(), columns);
  }

  private static List<Change> requiring(TableMetadata table, List<List<String>> columns) {
    SchemaUpdate update = new SchemaUpdate(table);
    columns.forEach(update::require);
    return update.changes();
  }
}
