package dev.tarn.format.read;

import dev.tarn.format.expression.Term;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import java.util.function.Function;

/** Decides a batch at a time which rows stay: a filter, or a set of equality deletes. */
public interface RowTest {
  /** The columns that are tested. Their transforms are the test's own to apply. */
  List<Term> terms();

  /** Sets each of the first {@code rowCount} bytes of {@code keep} to 1 or 0. */
  void test(Function<Term, Vector> columns, int rowCount, byte[] keep);
}
