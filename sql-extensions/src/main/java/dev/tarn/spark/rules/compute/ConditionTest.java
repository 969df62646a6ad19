package dev.tarn.spark.rules.compute;

import dev.tarn.format.expression.Computed;
import dev.tarn.format.schema.Field;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.vector.BatchView;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rows that fail a {@link SparkCondition}. Spark tests the others again, so a condition
 * that keeps most of a batch rests for the next few.
 */
final class ConditionTest implements Computed.Test {
  private static final int BATCHES_OF_REST = 32;
  private static final byte UNTESTED = -1;

  private final BatchView view;
  private final RowEvaluator condition;
  private int restingBatches;
  private @Nullable BytesVector dictionary;

  /** The verdict on each entry of {@link #dictionary}, and then on NULL. */
  private byte[] verdicts = new byte[0];

  ConditionTest(Expression bound, List<Field> columns) {
    this.view = new BatchView(columns, SparkTypes.toSpark(columns));
    this.condition = new RowEvaluator(Parameters.in(bound), columns.size());
  }

  @Override
  public void test(Batch rows, byte[] keep) {
    if (restingBatches > 0) {
      restingBatches--;
      Arrays.fill(keep, 0, rows.rowCount(), (byte) 1);
      return;
    }
    condition.show(view.show(rows));
    try {
      if (rows.columns().size() == 1
          && rows.column(0) instanceof BytesVector strings
          && strings.dictionary() != null) {
        testEntries(strings, rows.rowCount(), keep);
      } else {
        testRows(rows.rowCount(), keep);
      }
    } catch (Exception | StackOverflowError e) {
      // The row may be deleted, or fail another test first. If not, Spark will fail on it too.
      Arrays.fill(keep, 0, rows.rowCount(), (byte) 1);
    }
  }

  private void testRows(int rowCount, byte[] keep) {
    int kept = 0;
    for (int row = 0; row < rowCount; row++) {
      keep[row] = verdictOn(row);
      kept += keep[row];
    }
    restingBatches = kept > rowCount / 2 ? BATCHES_OF_REST : 0;
  }

  /** Tests each distinct value once, when a row first has it. */
  @SuppressWarnings("ReferenceEquality")
  private void testEntries(BytesVector strings, int rowCount, byte[] keep) {
    if (strings.dictionary() != dictionary) {
      dictionary = strings.dictionary();
      verdicts = new byte[strings.dictionarySize() + 1];
      Arrays.fill(verdicts, UNTESTED);
    }
    int[] ids = strings.ids();
    for (int row = 0; row < rowCount; row++) {
      int entry = strings.isNull(row) ? verdicts.length - 1 : ids[row];
      if (verdicts[entry] == UNTESTED) {
        verdicts[entry] = verdictOn(row);
      }
      keep[row] = verdicts[entry];
    }
  }

  private byte verdictOn(int row) {
    return (byte) (condition.holdsAt(row) ? 1 : 0);
  }
}
