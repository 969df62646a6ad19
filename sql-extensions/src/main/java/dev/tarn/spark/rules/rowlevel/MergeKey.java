package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;

/** A part of a MERGE's condition that equates a target column with a value of the source. */
record MergeKey(Term column, Expression sourceValue, boolean nullMatches) {
  static List<MergeKey> findIn(
      Join join, LogicalPlan target, LogicalPlan source, TableHandle table) {
    Schema schema = table.schema();
    List<MergeKey> keys = new ArrayList<>();
    for (Expression part : Trees.list(join.splitConjunctivePredicates(join.condition().get()))) {
      if (part instanceof EqualTo || part instanceof EqualNullSafe) {
        BinaryComparison equal = (BinaryComparison) part;
        boolean targetIsLeft = equal.left().references().subsetOf(target.outputSet());
        Expression column = targetIsLeft ? equal.left() : equal.right();
        Expression value = targetIsLeft ? equal.right() : equal.left();
        if (column.references().subsetOf(target.outputSet())
            && value.references().subsetOf(source.outputSet())) {
          fieldOf(withoutWidening(column), schema)
              .filter(field -> KeyValues.canHold(field.type()))
              .map(field -> Term.of(schema, field.id()))
              .filter(term -> !table.paddedColumns().contains(term))
              .ifPresent(
                  term -> keys.add(new MergeKey(term, value, part instanceof EqualNullSafe)));
        }
      }
    }
    return keys;
  }

  KeyValues newValues(int limit) {
    return new KeyValues(column, sourceValue.dataType(), nullMatches, limit);
  }

  private static Expression withoutWidening(Expression column) {
    return column instanceof Cast cast
            && cast.dataType().equals(DataTypes.LongType)
            && cast.child().dataType().equals(DataTypes.IntegerType)
        ? cast.child()
        : column;
  }

  private static Optional<Field> fieldOf(Expression column, Schema schema) {
    if (column instanceof GetStructField get) {
      return fieldOf(get.child(), schema).map(parent -> parent.type().fields().get(get.ordinal()));
    }
    return column instanceof AttributeReference attribute
        ? schema.findField(List.of(attribute.name()))
        : Optional.empty();
  }
}
