package dev.tarn.spark.rules.rowlevel;

import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.ColumnDeclarations;
import dev.tarn.spark.rowlevel.InsertOnlyTarget;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.connector.write.RowLevelOperationTable;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Pads the CHAR columns that an UPDATE or MERGE reads from its target. Spark does that for queries
 * and for DELETE, but here it would miss the rows that Hive or another engine stored unpadded.
 */
final class PaddedTarget {
  private PaddedTarget() {}

  static LogicalPlan in(LogicalPlan statement, TableHandle table) {
    return Trees.rewriteUp(
        statement,
        node ->
            node instanceof DataSourceV2Relation relation
                    && (relation.table() instanceof RowLevelOperationTable
                        || relation.table() instanceof InsertOnlyTarget)
                ? padded(node, table)
                : node);
  }

  /** The padded values take over the columns' identities, so nothing above has to change. */
  private static LogicalPlan padded(LogicalPlan relation, TableHandle table) {
    List<Attribute> stored = new ArrayList<>();
    List<NamedExpression> shown = new ArrayList<>();
    for (Attribute column : Trees.list(relation.output())) {
      Optional<Metadata> lengths = lengthsOf(column, table);
      Attribute raw = lengths.isEmpty() ? column : column.newInstance();
      stored.add(raw);
      shown.add(
          lengths.isEmpty()
              ? column
              : Plans.alias(
                  CharVarcharUtils.addPaddingForScan(raw.withMetadata(lengths.get())),
                  column.name(),
                  column.exprId()));
    }
    return shown.equals(stored)
        ? relation
        : new Project(Trees.seq(shown), Trees.withArgument(relation, Seq.class, Trees.seq(stored)));
  }

  /** Spark's record of a column's declared type, if that has a CHAR at any depth. */
  private static Optional<Metadata> lengthsOf(Attribute column, TableHandle table) {
    return table
        .schema()
        .findField(List.of(column.name()))
        .map(field -> ColumnDeclarations.typeOf(field, table.metadata().properties()))
        .filter(type -> type.existsRecursively(CharType.class::isInstance))
        .map(PaddedTarget::metadataOf);
  }

  private static Metadata metadataOf(DataType declared) {
    StructType column = new StructType().add("column", declared);
    return CharVarcharUtils.replaceCharVarcharWithStringInSchema(column).fields()[0].metadata();
  }
}
