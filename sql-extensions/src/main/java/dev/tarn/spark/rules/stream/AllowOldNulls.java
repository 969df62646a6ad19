package dev.tarn.spark.rules.stream;

import dev.tarn.format.scan.RequiredColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.rules.NodeRule;
import dev.tarn.spark.source.ReadOptions;
import dev.tarn.spark.table.TarnTable;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.StreamingRelationV2;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import scala.collection.immutable.Seq;

/**
 * Makes a column of a stream or an incremental read nullable if the table's once was. Its rows may
 * be older than the {@code SET NOT NULL}, and Spark reads some other value where it expects no
 * NULL.
 */
final class AllowOldNulls extends NodeRule {
  @Override
  protected LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof StreamingRelationV2 stream && stream.table() instanceof TarnTable table) {
      return loosened(node, table);
    }
    return node instanceof DataSourceV2Relation relation
            && relation.table() instanceof TarnTable table
            && relation.options().containsKey(ReadOptions.START_SNAPSHOT_ID.name())
        ? loosened(node, table)
        : node;
  }

  private static LogicalPlan loosened(LogicalPlan node, TarnTable table) {
    Schema schema = table.handle().schema();
    Set<String> doubtful =
        RequiredColumns.tightened(schema, table.handle().metadata().schemas()).stream()
            .map(field -> schema.path(field.id()).get(0).name())
            .collect(Collectors.toSet());
    List<Attribute> columns =
        Trees.list(node.output()).stream()
            .map(column -> doubtful.contains(column.name()) ? nullable(column) : column)
            .toList();
    return doubtful.isEmpty() ? node : Trees.withArgument(node, Seq.class, Trees.seq(columns));
  }

  private static Attribute nullable(Attribute column) {
    return column.withDataType(column.dataType().asNullable()).withNullability(true);
  }
}
