package dev.tarn.format.partition;

import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Values;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A file's partition: one single value, or null, per field of its spec. Usable as a map key; NaN
 * equals NaN.
 */
public final class PartitionTuple implements Serializable, Comparable<PartitionTuple> {
  public static final PartitionTuple EMPTY = new PartitionTuple(new Object[0]);

  private static final long serialVersionUID = 1;
  private static final Comparator<@Nullable Object> VALUE_ORDER =
      Comparator.nullsFirst(Values::compare);

  private final @Nullable Object[] values;

  private PartitionTuple(@Nullable Object[] values) {
    this.values = values;
  }

  /** Takes over the array, which the caller must not change afterwards. */
  public static PartitionTuple of(@Nullable Object... values) {
    return values.length == 0 ? EMPTY : new PartitionTuple(values);
  }

  public int size() {
    return values.length;
  }

  public @Nullable Object get(int position) {
    return values[position];
  }

  /**
   * This tuple of {@code spec} laid out as {@code target}, matching by field id, with null for
   * parts that the spec lacks.
   */
  public PartitionTuple as(PartitionSpec spec, StructType target) {
    @Nullable Object[] arranged = new Object[target.fields().size()];
    for (int i = 0; i < values.length; i++) {
      int position = target.indexOf(spec.fields().get(i).fieldId());
      Object value = values[i];
      if (position >= 0 && value != null) {
        arranged[position] = Values.widen(target.fields().get(position).type(), value);
      }
    }
    return of(arranged);
  }

  /** Orders tuples of one type, nulls first. */
  @Override
  public int compareTo(PartitionTuple other) {
    return Arrays.compare(values, other.values, VALUE_ORDER);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PartitionTuple tuple && Arrays.equals(values, tuple.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return Arrays.toString(values);
  }

  /** Java cannot serialize a ByteBuffer, so binary values travel as arrays. */
  private Object writeReplace() {
    return replacing(value -> value instanceof ByteBuffer bytes ? Values.toArray(bytes) : value);
  }

  private Object readResolve() {
    return replacing(value -> value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
  }

  private PartitionTuple replacing(UnaryOperator<Object> replacement) {
    @Nullable Object[] replaced = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      Object value = values[i];
      replaced[i] = value == null ? null : replacement.apply(value);
    }
    return of(replaced);
  }
}
