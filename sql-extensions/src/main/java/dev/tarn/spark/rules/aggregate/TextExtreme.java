package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The accumulator of the least or greatest string. */
final class TextExtreme extends Accumulator {
  private final Input input;
  private final int betterSign;
  private byte[][] best = new byte[0][];
  private long heldBytes;

  TextExtreme(Input input, boolean maximum) {
    this.input = input;
    this.betterSign = maximum ? 1 : -1;
  }

  @Override
  void resize(int groupCapacity) {
    super.resize(groupCapacity);
    best = Arrays.copyOf(best, groupCapacity);
  }

  @Override
  long extraBytes() {
    return heldBytes;
  }

  @Override
  Vector argument(Rows rows, int @Nullable [] groups) {
    return input.evaluate(rows);
  }

  @Override
  void addValues(Vector vector, int @Nullable [] groups, int count) {
    BytesVector values = (BytesVector) vector;
    byte[] data = values.data();
    int[] starts = values.starts();
    int[] lengths = values.lengths();
    for (int row = 0; row < count; row++) {
      int group = groups == null ? 0 : groups[row];
      byte[] held = best[group];
      int end = starts[row] + lengths[row];
      if (held == null
          || Arrays.compareUnsigned(data, starts[row], end, held, 0, held.length) * betterSign
              > 0) {
        heldBytes += lengths[row] - (held == null ? 0 : held.length);
        best[group] = values.toBytes(row);
      }
    }
  }

  @Override
  void writeBuffer(int group, long valueCount, OutputRow out) {
    byte[] held = best[group];
    if (held == null) {
      out.putNull();
    } else {
      out.putString(held, 0, held.length);
    }
  }
}
