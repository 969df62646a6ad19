package dev.tarn.spark.compat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.types.BinaryType;

/** Spark prints the predicates that a scan reports, and 4.1 fails on a NULL of type binary. */
public final class PredicateText {
  private PredicateText() {}

  public static boolean isPrintable(Expression predicate) {
    Deque<Expression> unseen = new ArrayDeque<>(List.of(predicate));
    while (!unseen.isEmpty()) {
      Expression next = unseen.pop();
      if (next instanceof Literal<?> literal
          && literal.value() == null
          && literal.dataType() instanceof BinaryType) {
        return false;
      }
      unseen.addAll(List.of(next.children()));
    }
    return true;
  }
}
