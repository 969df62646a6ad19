package dev.tarn.parquet.vector;

import java.util.ArrayList;
import java.util.List;

/** A column of lists. */
public final class ListVector extends RepeatedVector {
  private final Vector elements;

  /** A list over the given vector, which it now owns. */
  public ListVector(Vector elements) {
    super(List.of(elements));
    this.elements = elements;
  }

  /** The elements of all rows. */
  public Vector elements() {
    return elements;
  }

  @Override
  public ListVector emptyLike() {
    return new ListVector(elements.emptyLike());
  }

  @Override
  Object boxedValue(int row) {
    List<Object> values = new ArrayList<>();
    for (int i = 0; i < lengths()[row]; i++) {
      values.add(elements.boxed(starts()[row] + i));
    }
    return values;
  }
}
