package dev.tarn.format.deletes;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.roaringbitmap.IntConsumer;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** An immutable set of row positions in one data file. */
public final class Positions implements Serializable {
  public static final Positions NONE = new Positions(new RoaringBitmap());

  private static final long serialVersionUID = 1L;

  private final RoaringBitmap bitmap;

  /** Takes ownership of {@code bitmap}. */
  Positions(RoaringBitmap bitmap) {
    this.bitmap = bitmap;
  }

  public static Positions of(long... positions) {
    Builder builder = new Builder();
    Arrays.stream(positions).forEach(builder::add);
    return builder.build();
  }

  public boolean isEmpty() {
    return bitmap.isEmpty();
  }

  public long count() {
    return bitmap.getLongCardinality();
  }

  /** Counts the positions from {@code start} up to, not including, {@code end}. */
  public long countBetween(long start, long end) {
    return bitmap.rangeCardinality(start, end);
  }

  public boolean contains(long position) {
    return position <= Integer.MAX_VALUE && bitmap.contains((int) position);
  }

  /** Returns a bit for each of {@code rowCount} rows from {@code start}, set if it is in here. */
  public long[] mask(long start, int rowCount) {
    long[] words = new long[(rowCount + 63) >>> 6];
    PeekableIntIterator positions = bitmap.getIntIterator();
    positions.advanceIfNeeded(checked(start));
    while (positions.hasNext()) {
      long row = positions.next() - start;
      if (row >= rowCount) {
        break;
      }
      words[(int) (row >>> 6)] |= 1L << row;
    }
    return words;
  }

  public Positions union(Positions other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    return new Positions(RoaringBitmap.or(bitmap, other.bitmap));
  }

  public Positions without(Positions other) {
    return new Positions(RoaringBitmap.andNot(bitmap, other.bitmap));
  }

  public boolean overlaps(Positions other) {
    return RoaringBitmap.intersects(bitmap, other.bitmap);
  }

  /** Visits the positions in ascending order. */
  public void forEach(LongConsumer action) {
    bitmap.forEach((IntConsumer) action::accept);
  }

  RoaringBitmap bitmap() {
    return bitmap;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Positions positions && bitmap.equals(positions.bitmap);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(count());
  }

  @Override
  public String toString() {
    return bitmap.toString();
  }

  private static int checked(long position) {
    if (position < 0 || position > Integer.MAX_VALUE) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot delete row %d of a data file: positions run from 0 to %d."
              .formatted(position, Integer.MAX_VALUE));
    }
    return (int) position;
  }

  /** Gathers positions in any order. */
  public static final class Builder {
    private RoaringBitmap bitmap = new RoaringBitmap();

    public void add(long position) {
      bitmap.add(checked(position));
    }

    /** Returns the positions gathered, and starts afresh. */
    public Positions build() {
      RoaringBitmap built = bitmap;
      bitmap = new RoaringBitmap();
      built.runOptimize();
      return new Positions(built);
    }
  }
}
