package dev.tarn.format.expression;

import java.io.Serial;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A set of whole numbers that is quick to probe: an exact bitmap when the keys lie close together,
 * and otherwise a Bloom filter that keeps each key's bits in one word.
 */
public final class KeySet implements Serializable {
  @Serial private static final long serialVersionUID = 1;

  /** A bitmap this small stays in the processor's cache, however few keys it holds. */
  private static final long SMALL_BITMAP_BITS = 1 << 23;

  private static final int BITS_PER_KEY = 16;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final long min;
  private final long max;
  private final int count;
  private final boolean exact;
  private final long[] words;

  private KeySet(long[] keys, long min, long max) {
    this.min = min;
    this.max = max;

    long span = max - min;
    long bloomBits = Long.highestOneBit((long) keys.length * BITS_PER_KEY + Long.SIZE) * 2;
    this.exact = span >= 0 && span < Math.max(SMALL_BITMAP_BITS, 2 * bloomBits);
    this.words = new long[(int) (exact ? span / Long.SIZE + 1 : bloomBits / Long.SIZE)];
    for (long key : keys) {
      if (exact) {
        words[(int) ((key - min) >>> 6)] |= 1L << (key - min);
      } else {
        long hash = hash(key);
        words[wordOf(hash)] |= bitsOf(hash);
      }
    }
    this.count = exact ? (int) Arrays.stream(words).map(Long::bitCount).sum() : keys.length;
  }

  /** The set of {@code keys}, which are in any order, may repeat, and number at least one. */
  public static KeySet of(long[] keys) {
    long min = keys[0];
    long max = keys[0];
    for (long key : keys) {
      min = Math.min(min, key);
      max = Math.max(max, key);
    }
    return new KeySet(keys, min, max);
  }

  /** Whether {@link #mightContain} is true for the set's keys alone. */
  public boolean isExact() {
    return exact;
  }

  /** False only if {@code key} is not in the set. */
  public boolean mightContain(long key) {
    if (key < min || key > max) {
      return false;
    }
    if (exact) {
      return (words[(int) ((key - min) >>> 6)] >>> (key - min) & 1) != 0;
    }
    long hash = hash(key);
    long bits = bitsOf(hash);
    return (words[wordOf(hash)] & bits) == bits;
  }

  /** False only if {@link #mightContain} is false for every number in the closed range. */
  public boolean mightOverlap(long from, long to) {
    if (to < min || from > max) {
      return false;
    }
    if (!exact) {
      return from != to || mightContain(from);
    }
    long first = Math.max(from, min) - min;
    long last = Math.min(to, max) - min;
    int word = (int) (first >>> 6);
    long bits = words[word] & -1L << first;
    while (bits == 0 && word < last >>> 6) {
      bits = words[++word];
    }
    return bits != 0 && (long) word * Long.SIZE + Long.numberOfTrailingZeros(bits) <= last;
  }

  /** About how many of the numbers in a closed range the set lets through. */
  public long countBetween(long from, long to) {
    if (min < from || max > to) {
      double overlap = (double) Math.min(to, max) - Math.max(from, min) + 1;
      return (long) (count * Math.max(0, overlap) / ((double) max - min + 1));
    }
    return count;
  }

  private static long hash(long key) {
    long mixed = key * GOLDEN_RATIO;
    return (mixed ^ mixed >>> 32) * GOLDEN_RATIO;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> 38) & (words.length - 1);
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 20) | 1L << (hash >>> 26) | 1L << (hash >>> 32);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeySet set
        && min == set.min
        && max == set.max
        && exact == set.exact
        && Arrays.equals(words, set.words);
  }

  @Override
  public int hashCode() {
    return Objects.hash(min, max);
  }

  @Override
  public String toString() {
    return "%s of %d keys from %d to %d".formatted(exact ? "set" : "Bloom filter", count, min, max);
  }
}
