package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.MathUtils;
import org.apache.spark.sql.types.Decimal;
import org.jspecify.annotations.Nullable;

/** The accumulators of sums and averages. Each adds its values in Spark's order. */
final class Sums {
  private Sums() {}

  /** Adds into longs, and calls {@link #overflow} in place of an addition that would not fit. */
  private abstract static class Longs extends Accumulator {
    long[] sums = new long[0];

    /** Returns what the group's long holds from now on. */
    abstract long overflow(int group, long sum, long value);

    @Override
    void resize(int groupCapacity) {
      super.resize(groupCapacity);
      sums = Arrays.copyOf(sums, groupCapacity);
    }

    @Override
    final void addValues(Vector vector, int @Nullable [] groups, int count) {
      long[] values = ((LongVector) vector).values();
      if (groups == null) {
        long sum = sums[0];
        for (int row = 0; row < count; row++) {
          sum = plus(0, sum, values[row]);
        }
        sums[0] = sum;
        return;
      }
      long[] byGroup = sums;
      for (int row = 0; row < count; row++) {
        int group = groups[row];
        byGroup[group] = plus(group, byGroup[group], values[row]);
      }
    }

    private long plus(int group, long sum, long value) {
      long next = sum + value;
      return ((sum ^ next) & (value ^ next)) < 0 ? overflow(group, sum, value) : next;
    }
  }

  /** The buffer is the sum, or NULL for no values. */
  static final class Whole extends Longs {
    private final Input input;
    private final boolean failsOnOverflow;

    Whole(Input input, boolean failsOnOverflow) {
      this.input = input;
      this.failsOnOverflow = failsOnOverflow;
    }

    @Override
    Vector argument(Rows rows, int @Nullable [] groups) {
      return input.evaluate(rows);
    }

    @Override
    long overflow(int group, long sum, long value) {
      return failsOnOverflow ? MathUtils.addExact(sum, value) : sum + value;
    }

    @Override
    void writeBuffer(int group, long valueCount, OutputRow out) {
      if (valueCount == 0) {
        out.putNull();
      } else {
        out.putLong(sums[group]);
      }
    }
  }

  /** The buffer is the sum, and then an average's count or whether a sum has no values. */
  static final class Decimals extends Longs {
    private final Input input;
    private final int scale;
    private final boolean average;

    /** The part of each sum that its long does not hold. */
    private @Nullable BigInteger[] carried = new BigInteger[0];

    Decimals(Input input, int scale, boolean average) {
      this.input = input;
      this.scale = scale;
      this.average = average;
    }

    @Override
    void resize(int groupCapacity) {
      super.resize(groupCapacity);
      carried = Arrays.copyOf(carried, groupCapacity);
    }

    @Override
    Vector argument(Rows rows, int @Nullable [] groups) {
      return input.evaluate(rows, (wide, row) -> carry(groups == null ? 0 : groups[row], wide));
    }

    @Override
    long overflow(int group, long sum, long value) {
      carry(group, BigInteger.valueOf(sum));
      return value;
    }

    @Override
    void writeBuffer(int group, long valueCount, OutputRow out) {
      BigInteger rest = carried[group];
      if (rest == null) {
        out.putLong(sums[group]);
      } else {
        BigInteger total = rest.add(BigInteger.valueOf(sums[group]));
        out.putDecimal(Decimal.apply(new BigDecimal(total, scale)));
      }
      out.putLong(average ? valueCount : valueCount == 0 ? 1 : 0);
    }

    private void carry(int group, BigInteger amount) {
      BigInteger before = carried[group];
      carried[group] = before == null ? amount : before.add(amount);
    }
  }

  /** The buffer is an average's sum and count, or a sum that is NULL for no values. */
  static final class Doubles extends Accumulator {
    private final Input input;
    private final boolean average;
    private double[] sums = new double[0];

    Doubles(Input input, boolean average) {
      this.input = input;
      this.average = average;
    }

    @Override
    void resize(int groupCapacity) {
      super.resize(groupCapacity);
      sums = Arrays.copyOf(sums, groupCapacity);
    }

    @Override
    Vector argument(Rows rows, int @Nullable [] groups) {
      return input.evaluate(rows);
    }

    @Override
    void addValues(Vector vector, int @Nullable [] groups, int count) {
      double[] values = ((DoubleVector) vector).values();
      if (groups == null) {
        double sum = sums[0];
        for (int row = 0; row < count; row++) {
          sum += values[row];
        }
        sums[0] = sum;
        return;
      }
      for (int row = 0; row < count; row++) {
        sums[groups[row]] += values[row];
      }
    }

    @Override
    void writeBuffer(int group, long valueCount, OutputRow out) {
      if (valueCount == 0 && !average) {
        out.putNull();
        return;
      }
      out.putDouble(sums[group]);
      if (average) {
        out.putLong(valueCount);
      }
    }
  }
}
