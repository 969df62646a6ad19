package dev.tarn.parquet.read;

import dev.tarn.parquet.vector.Vector;
import java.util.function.Supplier;

/** Turns values as a file stores them into another form. See {@link Conversions}. */
public record Conversion(Supplier<Vector> newVector, Kernel kernel) {
  /** Sets the values of the target, which has room and the source's nulls already. */
  @FunctionalInterface
  public interface Kernel {
    void convert(Vector source, Vector target, int rowCount);
  }

  /** Converts into a new vector. */
  public Vector convert(Vector source, int rowCount) {
    Vector target = newVector.get();
    convert(source, target, rowCount);
    return target;
  }

  /** Converts into a vector that {@link #newVector} gave, in place of its contents. */
  public void convert(Vector source, Vector target, int rowCount) {
    target.reset();
    target.ensureCapacity(rowCount);
    if (source.mayHaveNulls()) {
      System.arraycopy(source.nulls(), 0, target.writableNulls(), 0, rowCount);
    }
    kernel.convert(source, target, rowCount);
  }
}
