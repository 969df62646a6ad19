package dev.tarn.spark.convert;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Remainder;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Primitive;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.expressions.GeneralScalarExpression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.jspecify.annotations.Nullable;

/** Converts {@code column % n}, compared with whole numbers. */
final class Remainders {
  private Remainders() {}

  /** The exact filter, or null if the predicate has another form. */
  static @Nullable Expression convert(SparkTerms terms, Predicate predicate) {
    List<?> operands = Arrays.asList(predicate.children());
    if (operands.size() < 2
        || !(operands.get(0) instanceof GeneralScalarExpression modulo)
        || !modulo.name().equals("%")) {
      return null;
    }
    Term column = terms.column(modulo.children()[0]);
    Long divisor = wholeNumber(modulo.children()[1]);
    List<@Nullable Long> values = operands.stream().skip(1).map(Remainders::wholeNumber).toList();
    if (column == null
        || (column.type() != Primitive.INT && column.type() != Primitive.LONG)
        || divisor == null
        || divisor == 0
        || values.contains(null)) {
      return null;
    }
    Term remainder = Remainder.termOf(column, divisor);
    Expression test = predicate.name().equals("IN") ? Expressions.in(remainder, values) : null;
    for (Operator operator : Operator.values()) {
      if (operator.symbol().equals(predicate.name())) {
        test = Expressions.compare(remainder, operator, values.get(0));
      }
    }
    return test == null ? null : Remainder.where(column, divisor, test);
  }

  private static @Nullable Long wholeNumber(Object operand) {
    return operand instanceof Literal<?> literal
            && (literal.value() instanceof Integer || literal.value() instanceof Long)
        ? (Long) ((Number) literal.value()).longValue()
        : null;
  }
}
