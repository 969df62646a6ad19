package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads PLAIN numbers, which is one copy of memory. */
record PlainDecoder(ByteCursor in, int width) implements ValueDecoder {
  @Override
  public void read(Vector out, int at, int count) {
    int start = in.take((long) count * width);
    ByteBuffer bytes =
        ByteBuffer.wrap(in.data(), start, count * width).order(ByteOrder.LITTLE_ENDIAN);
    if (out instanceof LongVector longs) {
      bytes.asLongBuffer().get(longs.values(), at, count);
    } else if (out instanceof IntVector ints) {
      bytes.asIntBuffer().get(ints.values(), at, count);
    } else if (out instanceof DoubleVector doubles) {
      bytes.asDoubleBuffer().get(doubles.values(), at, count);
    } else {
      bytes.asFloatBuffer().get(((FloatVector) out).values(), at, count);
    }
  }

  @Override
  public void skip(int count) {
    in.take((long) count * width);
  }
}
