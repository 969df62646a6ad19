package dev.tarn.format.manifest;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest records about one column of one file. Null means unknown.
 *
 * @param valueCount includes NULLs and NaNs
 * @param lowerBound in the spec's single-value encoding; leaves out NULL and NaN
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnStatistics(
    @Nullable Long sizeBytes,
    @Nullable Long valueCount,
    @Nullable Long nullCount,
    @Nullable Long nanCount,
    byte @Nullable [] lowerBound,
    byte @Nullable [] upperBound)
    implements Serializable {

  private static final char REPLACEMENT_CHARACTER = 0xFFFD;

  public static final ColumnStatistics UNKNOWN =
      new ColumnStatistics(null, null, null, null, null, null);

  /** What these statistics prove about a column outside any list or map. */
  public ColumnBounds bounds(Type type, long recordCount) {
    return bounds(
        type,
        recordCount,
        valueCount == null ? -1 : valueCount,
        nullCount == null ? -1 : nullCount,
        nanCount == null ? -1 : nanCount,
        lowerBound == null ? null : decodeBound(type, ByteBuffer.wrap(lowerBound)),
        upperBound == null ? null : decodeBound(type, ByteBuffer.wrap(upperBound)));
  }

  /** A negative count is unknown. */
  static ColumnBounds bounds(
      Type type,
      long records,
      long values,
      long nulls,
      long nans,
      @Nullable Object lower,
      @Nullable Object upper) {
    if (type.isNested()) {
      return ColumnBounds.UNKNOWN;
    }
    // Avro and ORC writers do not count the rows in which an enclosing struct is NULL.
    boolean mayHaveNull = nulls != 0 || (values >= 0 && values < records);
    boolean allNull = values >= 0 && values == nulls;
    boolean floating = type.isFloatingPoint();
    boolean allNullOrNan =
        allNull || (floating && nulls >= 0 && nans > 0 && values == nulls + nans);
    return new ColumnBounds(
        lower, upper, mayHaveNull, floating && nans != 0 && !allNull, !allNullOrNan);
  }

  /** Null if the bytes are no value of the type, since a bound that is ignored does no harm. */
  static @Nullable Object decodeBound(Type type, ByteBuffer bytes) {
    try {
      Object bound = type.isOrdered() ? Values.fromBytes(type, bytes) : null;
      // Bytes that are not UTF-8 decode to this character, which sorts elsewhere than they do.
      return bound instanceof String text && text.indexOf(REPLACEMENT_CHARACTER) >= 0
          ? null
          : bound;
    } catch (TarnException wrongLength) {
      return null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ColumnStatistics that
        && Objects.equals(sizeBytes, that.sizeBytes)
        && Objects.equals(valueCount, that.valueCount)
        && Objects.equals(nullCount, that.nullCount)
        && Objects.equals(nanCount, that.nanCount)
        && Arrays.equals(lowerBound, that.lowerBound)
        && Arrays.equals(upperBound, that.upperBound);
  }

  @Override
  public int hashCode() {
    return Objects.hash(
        sizeBytes, valueCount, nullCount, Arrays.hashCode(lowerBound), Arrays.hashCode(upperBound));
  }
}
