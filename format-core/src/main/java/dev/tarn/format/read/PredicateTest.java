package dev.tarn.format.read;

import dev.tarn.format.expression.IsNull;
import dev.tarn.format.expression.Predicate;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tests one column. Where rows are ids in a dictionary, it tests each entry once instead. */
final class PredicateTest implements RowTest {
  private final Term term;
  private final ValueTest values;
  private final boolean matchesNull;
  private @Nullable BytesVector testedDictionary;
  private byte[] entryKeeps = new byte[0];

  PredicateTest(Predicate predicate, OrderKeys keys) {
    this(predicate.term(), valueTest(predicate, keys), predicate.matchesNull());
  }

  private PredicateTest(Term term, ValueTest values, boolean matchesNull) {
    this.term = term;
    this.values = values;
    this.matchesNull = matchesNull;
  }

  /** One test for what both of two keep, if they are ranges of the same column. */
  @Nullable PredicateTest mergedWith(PredicateTest other) {
    return term.equals(other.term)
            && values instanceof KeyTests.Range mine
            && other.values instanceof KeyTests.Range theirs
            && !mine.negated()
            && !theirs.negated()
        ? new PredicateTest(term, mine.intersection(theirs), false)
        : null;
  }

  @Override
  public List<Term> terms() {
    return List.of(term);
  }

  @Override
  public void test(Function<Term, Vector> columns, int rowCount, byte[] keep) {
    Vector column = columns.apply(term);
    if (column instanceof BytesVector bytes && bytes.dictionary() != null) {
      lookUp(keepsOf(bytes.dictionary(), bytes.dictionarySize()), bytes.ids(), rowCount, keep);
    } else {
      values.test(column, rowCount, keep);
    }
    decideNulls(column, matchesNull, rowCount, keep);
  }

  /** Sets the verdict of each null row. */
  static void decideNulls(Vector column, boolean kept, int rowCount, byte[] keep) {
    if (column.mayHaveNulls()) {
      boolean[] nulls = column.nulls();
      byte verdict = (byte) (kept ? 1 : 0);
      for (int row = 0; row < rowCount; row++) {
        keep[row] = nulls[row] ? verdict : keep[row];
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private byte[] keepsOf(BytesVector dictionary, int entryCount) {
    if (dictionary != testedDictionary) {
      entryKeeps = new byte[Math.max(1, entryCount)];
      values.test(dictionary, entryCount, entryKeeps);
      testedDictionary = dictionary;
    }
    return entryKeeps;
  }

  private static void lookUp(byte[] entryKeeps, int[] ids, int rowCount, byte[] keep) {
    for (int row = 0; row < rowCount; row++) {
      keep[row] = entryKeeps[ids[row]];
    }
  }

  private static ValueTest valueTest(Predicate predicate, OrderKeys keys) {
    Type type = predicate.term().columnType();
    if (predicate instanceof IsNull test && predicate.term().isColumn()) {
      byte verdict = (byte) (test.negated() ? 1 : 0);
      return (column, rowCount, keep) -> Arrays.fill(keep, 0, rowCount, verdict);
    } else if (predicate.term().isColumn() && OrderKeys.existFor(type)) {
      return KeyTests.of(predicate, keys);
    } else if (predicate.term().isColumn() && BytesTests.suit(type)) {
      return BytesTests.of(predicate);
    }
    // Transforms and decimals of over 18 digits are rare in filters, and are tested as objects.
    return (column, rowCount, keep) -> {
      for (int row = 0; row < rowCount; row++) {
        keep[row] = (byte) (predicate.test(Vectors.get(type, column, row)) ? 1 : 0);
      }
    };
  }
}
