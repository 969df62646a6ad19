package dev.tarn.spark.rules.rowlevel;

import dev.tarn.format.expression.Computed;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.vector.BatchView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * A part of a statement's condition that Tarn's filters cannot express, such as {@code lower(name)
 * = 'x'}, evaluated by Spark's own code inside the scan.
 *
 * @param bound refers to {@code columns} by position
 */
record SparkCondition(Expression bound, List<Field> columns, String text)
    implements Computed.Condition {
  /** The condition as a filter, if it is a pure function of top-level columns of simple types. */
  static Optional<Computed> of(Expression condition, Schema table) {
    if (!condition.deterministic()
        || condition.exists(
            part -> part instanceof SubqueryExpression || part instanceof UserDefinedExpression)) {
      return Optional.empty();
    }
    List<Attribute> inputs = Trees.list(condition.references().toSeq());
    List<Field> columns = new ArrayList<>();
    for (Attribute input : inputs) {
      table
          .findField(List.of(input.name()))
          .filter(f -> f.type().isOrdered())
          .ifPresent(columns::add);
    }
    if (columns.size() < inputs.size() || columns.isEmpty()) {
      return Optional.empty();
    }
    Expression bound =
        BindReferences.bindReference(
            condition, package$.MODULE$.AttributeSeq(Trees.seq(inputs)), false);
    return Optional.of(
        new Computed(
            columns.stream().map(Term::of).toList(),
            new SparkCondition(bound, columns, condition.sql())));
  }

  @Override
  public Computed.Test compile() {
    BasePredicate predicate =
        Predicate$.MODULE$.create(bound.freshCopyIfContainsStatefulExpression());
    predicate.initialize(0);
    BatchView view = new BatchView(columns, SparkTypes.toSpark(columns));
    return (rows, keep) -> {
      ColumnarBatch batch = view.show(rows);
      try {
        for (int row = 0; row < rows.rowCount(); row++) {
          keep[row] = (byte) (predicate.eval(batch.getRow(row)) ? 1 : 0);
        }
      } catch (Exception e) {
        // The row may be deleted, or fail another test first. If not, Spark will fail on it too.
        Arrays.fill(keep, 0, rows.rowCount(), (byte) 1);
      }
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
