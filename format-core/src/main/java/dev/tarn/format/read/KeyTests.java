package dev.tarn.format.read;

import dev.tarn.format.expression.Comparison;
import dev.tarn.format.expression.In;
import dev.tarn.format.expression.InKeys;
import dev.tarn.format.expression.KeySet;
import dev.tarn.format.expression.Predicate;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** The tests of columns that have {@link OrderKeys}. */
final class KeyTests {
  private KeyTests() {}

  static ValueTest of(Predicate predicate, OrderKeys keys) {
    Type type = predicate.term().columnType();
    if (predicate instanceof InKeys join) {
      return (column, rowCount, keep) ->
          probe(join.keys(), join.negated(), keys.of(column, rowCount), rowCount, keep);
    } else if (predicate instanceof In in) {
      return among(Arrays.copyOf(OrderKeys.of(type, in.values()), in.values().size()), in, keys);
    }
    Comparison comparison = (Comparison) predicate;
    long key = OrderKeys.of(type, List.of(comparison.value()))[0];
    return switch (comparison.operator()) {
      case EQUAL -> new Range(key, key, false, keys);
      case NOT_EQUAL -> new Range(key, key, true, keys);
      case LESS_OR_EQUAL -> new Range(Long.MIN_VALUE, key, false, keys);
      case GREATER_OR_EQUAL -> new Range(key, Long.MAX_VALUE, false, keys);
      case LESS ->
          key == Long.MIN_VALUE ? none(keys) : new Range(Long.MIN_VALUE, key - 1, false, keys);
      case GREATER ->
          key == Long.MAX_VALUE ? none(keys) : new Range(key + 1, Long.MAX_VALUE, false, keys);
    };
  }

  /** Keeps the keys from {@code low} to {@code high}, both included, or else all others. */
  record Range(long low, long high, boolean negated, OrderKeys keys) implements ValueTest {
    Range intersection(Range other) {
      return new Range(Math.max(low, other.low), Math.min(high, other.high), false, keys);
    }

    @Override
    public void test(Vector column, int rowCount, byte[] keep) {
      int inside = negated ? 0 : 1;
      if (low > high) {
        Arrays.fill(keep, 0, rowCount, (byte) (1 - inside));
      } else if (column instanceof IntVector ints) {
        long from = Math.max(low, Integer.MIN_VALUE - 1L);
        long to = Math.min(high, Integer.MAX_VALUE + 1L);
        testInts(ints.values(), from, to, inside, rowCount, keep);
      } else {
        testLongs(keys.of(column, rowCount), low, high - low, inside, rowCount, keep);
      }
    }
  }

  private static Range none(OrderKeys keys) {
    return new Range(1, 0, false, keys);
  }

  /** Works on sign bits, since a branch on each row would often be mispredicted. */
  private static void testInts(
      int[] values, long low, long high, int inside, int rowCount, byte[] keep) {
    for (int row = 0; row < rowCount; row++) {
      keep[row] = (byte) ((values[row] - low | high - values[row]) >>> 63 ^ inside);
    }
  }

  private static void testLongs(
      long[] values, long low, long span, int inside, int rowCount, byte[] keep) {
    if (span >= 0) {
      for (int row = 0; row < rowCount; row++) {
        long distance = values[row] - low;
        keep[row] = (byte) ((distance | span - distance) >>> 63 ^ inside);
      }
    } else {
      // The range covers over half of all longs, so what lies outside it is a narrow range.
      long outside = ~span - 1;
      if (span == -1) {
        Arrays.fill(keep, 0, rowCount, (byte) inside);
      } else {
        testLongs(values, low + span + 1, outside, 1 - inside, rowCount, keep);
      }
    }
  }

  private static void probe(KeySet set, boolean negated, long[] keys, int rowCount, byte[] keep) {
    for (int row = 0; row < rowCount; row++) {
      keep[row] = (byte) (set.mightContain(keys[row]) != negated ? 1 : 0);
    }
  }

  private static ValueTest among(long[] ascending, In in, OrderKeys keys) {
    KeySet set = KeySet.of(ascending);
    boolean exact = set.isExact();
    return (column, rowCount, keep) -> {
      long[] values = keys.of(column, rowCount);
      probe(set, in.negated(), values, rowCount, keep);
      byte found = (byte) (in.negated() ? 0 : 1);
      for (int row = 0; !exact && row < rowCount; row++) {
        if (keep[row] == found && Arrays.binarySearch(ascending, values[row]) < 0) {
          keep[row] ^= 1;
        }
      }
    };
  }
}
