package dev.tarn.format.expression;

import dev.tarn.parquet.vector.Batch;
import java.io.Serializable;
import java.util.List;

/**
 * A condition that only the query engine can evaluate, brought into a scan so that other columns
 * are decoded just for the rows that pass. It may let other rows through, so the engine must test
 * them again, and it cannot be negated.
 */
public record Computed(List<Term> terms, Condition condition) implements Leaf {
  /** Makes a test for each thread that needs one. */
  public interface Condition extends Serializable {
    Test compile();
  }

  /** Sets a byte of {@code keep} to 1 or 0 for each row of a batch of the terms' columns. */
  @FunctionalInterface
  public interface Test {
    void test(Batch rows, byte[] keep);
  }

  public Computed {
    terms = List.copyOf(terms);
  }

  @Override
  public Expression negate() {
    throw new UnsupportedOperationException("Cannot negate " + this);
  }

  @Override
  public String toString() {
    return condition.toString();
  }
}
