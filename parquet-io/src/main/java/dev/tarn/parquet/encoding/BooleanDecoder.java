package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.Vector;

/** Reads booleans, which it unpacks all at once to a byte each. */
record BooleanDecoder(ByteCursor unpacked) implements ValueDecoder {
  static BooleanDecoder plain(ByteCursor in, int valueCount, byte[] scratch) {
    int start = in.take((valueCount + 7L) >>> 3);
    BitUnpacker.unpackBytes(in.data(), start, 1, scratch, 0, valueCount);
    return new BooleanDecoder(new ByteCursor(scratch, 0, valueCount));
  }

  static BooleanDecoder runLength(ByteCursor in, int valueCount, byte[] scratch) {
    new HybridDecoder(in.split(in.readInt()), 1).readLevels(scratch, valueCount);
    return new BooleanDecoder(new ByteCursor(scratch, 0, valueCount));
  }

  @Override
  public void read(Vector out, int at, int count) {
    boolean[] values = ((BooleanVector) out).values();
    byte[] bits = unpacked.data();
    int start = unpacked.take(count);
    for (int i = 0; i < count; i++) {
      values[at + i] = (bits[start + i] & 1) != 0;
    }
  }

  @Override
  public void skip(int count) {
    unpacked.take(count);
  }
}
