package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.util.SQLOrderingUtil;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The accumulator of a minimum or maximum. Of 0.0 and -0.0 it keeps the first, as Spark does. */
final class Extreme extends Accumulator {
  private final Input input;
  private final boolean floating;
  private final boolean maximum;

  /** The best value so far; of a double, its bits. */
  private long[] best = new long[0];

  Extreme(Input input, DataType type, boolean maximum) {
    this.input = input;
    this.floating = Operands.isFloatingPoint(type);
    this.maximum = maximum;
  }

  @Override
  void resize(int groupCapacity) {
    super.resize(groupCapacity);
    int known = best.length;
    best = Arrays.copyOf(best, groupCapacity);
    long worstDouble = Double.doubleToLongBits(maximum ? Double.NEGATIVE_INFINITY : Double.NaN);
    long worstLong = maximum ? Long.MIN_VALUE : Long.MAX_VALUE;
    Arrays.fill(best, known, groupCapacity, floating ? worstDouble : worstLong);
  }

  @Override
  Vector argument(Rows rows, int @Nullable [] groups) {
    return input.evaluate(rows);
  }

  @Override
  void addValues(Vector values, int @Nullable [] groups, int count) {
    if (values instanceof DoubleVector doubles) {
      addDoubles(doubles.values(), groups, count);
    } else {
      addLongs(((LongVector) values).values(), groups, count);
    }
  }

  @Override
  void writeBuffer(int group, long valueCount, OutputRow out) {
    if (valueCount == 0) {
      out.putNull();
    } else if (floating) {
      out.putDouble(Double.longBitsToDouble(best[group]));
    } else {
      out.putLong(best[group]);
    }
  }

  private void addLongs(long[] values, int @Nullable [] groups, int count) {
    // Flipping every bit reverses the order.
    long flip = maximum ? 0 : -1;
    for (int row = 0; row < count; row++) {
      int group = groups == null ? 0 : groups[row];
      if ((values[row] ^ flip) > (best[group] ^ flip)) {
        best[group] = values[row];
      }
    }
  }

  private void addDoubles(double[] values, int @Nullable [] groups, int count) {
    for (int row = 0; row < count; row++) {
      int group = groups == null ? 0 : groups[row];
      double value = values[row];
      double held = Double.longBitsToDouble(best[group]);
      boolean surelyWorse = maximum ? value < held : value > held;
      if (!surelyWorse && SQLOrderingUtil.compareDoubles(value, held) * (maximum ? 1 : -1) > 0) {
        best[group] = Double.doubleToRawLongBits(value);
      }
    }
  }
}
