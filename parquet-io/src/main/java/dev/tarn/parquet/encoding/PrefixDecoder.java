package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Reads DELTA_BYTE_ARRAY, in which each value starts with part of the one before. */
final class PrefixDecoder implements ValueDecoder {
  private static final int STEP = 256;

  private final DeltaDecoder prefixDecoder;
  private final SliceDecoder suffixes;
  private final int[] prefixLengths = new int[STEP];
  private final int[] suffixStarts = new int[STEP];
  private final int[] suffixLengths = new int[STEP];
  private byte[] value = new byte[64];
  private int valueLength;

  PrefixDecoder(ByteCursor in) {
    prefixDecoder = DeltaDecoder.splitOff(in);
    suffixes = new SliceDecoder.Measured(in);
  }

  @Override
  public void read(Vector vector, int at, int count) {
    BytesVector out = (BytesVector) vector;
    out.detach(at);
    for (int i = 0; i < count; i++) {
      advance(i, count);
      out.set(at + i, value, 0, valueLength);
    }
  }

  @Override
  public void skip(int count) {
    for (int i = 0; i < count; i++) {
      advance(i, count);
    }
  }

  /** Makes {@link #value} the next one, which is number {@code index} of {@code count} wanted. */
  private void advance(int index, int count) {
    int slot = index % STEP;
    if (slot == 0) {
      int step = Math.min(STEP, count - index);
      prefixDecoder.read(prefixLengths, 0, step);
      suffixes.locate(suffixStarts, suffixLengths, 0, step);
    }
    int prefix = prefixLengths[slot];
    if (prefix < 0 || prefix > valueLength) {
      throw new ParquetDecodingException("a value shares more bytes than the one before it has");
    }
    valueLength = prefix + suffixLengths[slot];
    if (valueLength > value.length) {
      value = Arrays.copyOf(value, Math.max(valueLength, 2 * value.length));
    }
    System.arraycopy(suffixes.in.data(), suffixStarts[slot], value, prefix, suffixLengths[slot]);
  }
}
