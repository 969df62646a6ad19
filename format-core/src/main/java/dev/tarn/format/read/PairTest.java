package dev.tarn.format.read;

import dev.tarn.format.expression.ColumnComparison;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Compares two columns. */
record PairTest(ColumnComparison comparison, OrderKeys leftKeys, OrderKeys rightKeys)
    implements RowTest {
  @Override
  public List<Term> terms() {
    return comparison.terms();
  }

  @Override
  public void test(Function<Term, Vector> columns, int rowCount, byte[] keep) {
    Vector left = columns.apply(comparison.left());
    Vector right = columns.apply(comparison.right());
    Type type = comparison.left().type();
    Operator operator = comparison.operator();
    if (OrderKeys.existFor(type)) {
      int verdicts =
          (operator.holds(0) ? 1 : 0) | (operator.holds(-1) ? 2 : 0) | (operator.holds(1) ? 4 : 0);
      compare(leftKeys.of(left, rowCount), rightKeys.of(right, rowCount), verdicts, rowCount, keep);
    } else if (BytesTests.suit(type)) {
      for (int row = 0; row < rowCount; row++) {
        boolean holds =
            !left.isNull(row)
                && !right.isNull(row)
                && operator.holds(compareBytes((BytesVector) left, (BytesVector) right, row));
        keep[row] = (byte) (holds ? 1 : 0);
      }
    } else {
      for (int row = 0; row < rowCount; row++) {
        boolean holds =
            comparison.test(Vectors.get(type, left, row), Vectors.get(type, right, row));
        keep[row] = (byte) (holds ? 1 : 0);
      }
    }
    PredicateTest.decideNulls(left, false, rowCount, keep);
    PredicateTest.decideNulls(right, false, rowCount, keep);
  }

  /** Decoding would make all strings that are not valid UTF-8 look alike. */
  private static int compareBytes(BytesVector left, BytesVector right, int row) {
    return Arrays.compareUnsigned(
        left.data(),
        left.start(row),
        left.start(row) + left.length(row),
        right.data(),
        right.start(row),
        right.start(row) + right.length(row));
  }

  /** The bits of {@code verdicts} are for equal, less and greater. */
  private static void compare(long[] left, long[] right, int verdicts, int rowCount, byte[] keep) {
    for (int row = 0; row < rowCount; row++) {
      int outcome = isLess(left[row], right[row]) + 2 * isLess(right[row], left[row]);
      keep[row] = (byte) (verdicts >>> outcome & 1);
    }
  }

  /** The sign of the difference, corrected for overflow, and found without a branch. */
  private static int isLess(long left, long right) {
    long difference = left - right;
    return (int) ((difference ^ (left ^ right) & (difference ^ left)) >>> 63);
  }
}
