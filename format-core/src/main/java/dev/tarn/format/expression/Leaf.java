package dev.tarn.format.expression;

import java.util.List;

/** A condition that reads columns and holds no other condition. */
public sealed interface Leaf extends Expression permits Predicate, ColumnComparison, Computed {
  /** What the condition reads. */
  List<Term> terms();
}
