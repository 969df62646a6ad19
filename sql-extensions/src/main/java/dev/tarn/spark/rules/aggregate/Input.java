package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import dev.tarn.spark.compat.Trees;
import java.math.BigInteger;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/**
 * The values of a key, or of a function's argument. A batch in which something overflows a long is
 * computed by Spark itself, so that the wider value, wrap-around, NULL or error is Spark's own.
 */
final class Input {
  private final Expression expression;
  private final Operand operand;
  private @Nullable UnsafeProjection bySpark;

  Input(Expression expression, Operand operand) {
    this.expression = expression;
    this.operand = operand;
  }

  /** The values of a type that {@linkplain Operands#fitsLong fits a long}, or of floating point. */
  Vector evaluate(Rows rows) {
    return evaluate(
        rows,
        (value, row) -> {
          throw new IllegalStateException(value + " does not fit " + expression.dataType());
        });
  }

  /** A decimal too wide for a long is given to {@code wide} with its row, which then holds 0. */
  Vector evaluate(Rows rows, ObjIntConsumer<BigInteger> wide) {
    try {
      return operand.evaluate(rows);
    } catch (ArithmeticException overflow) {
      return evaluateBySpark(rows, wide);
    }
  }

  private Vector evaluateBySpark(Rows rows, ObjIntConsumer<BigInteger> wide) {
    if (bySpark == null) {
      bySpark = UnsafeProjection.create(Trees.seq(List.of(expression)));
    }
    Vector values =
        Operands.isFloatingPoint(expression.dataType()) ? new DoubleVector() : new LongVector();
    values.ensureCapacity(rows.count());
    for (int row = 0; row < rows.count(); row++) {
      InternalRow result = bySpark.apply(rows.batch().getRow(row));
      Object value = result.get(0, expression.dataType());
      if (value == null) {
        values.setNull(row);
      } else if (values instanceof DoubleVector doubles) {
        doubles.set(row, ((Number) value).doubleValue());
      } else if (value instanceof Decimal decimal) {
        BigInteger unscaled = decimal.toJavaBigDecimal().unscaledValue();
        if (unscaled.bitLength() < Long.SIZE) {
          ((LongVector) values).set(row, unscaled.longValue());
        } else {
          wide.accept(unscaled, row);
        }
      } else {
        ((LongVector) values).set(row, ((Number) value).longValue());
      }
    }
    return values;
  }
}
