package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.function.IntFunction;

/** Reads BYTE_STREAM_SPLIT by joining the wanted values' bytes into their PLAIN form. */
final class SplitDecoder implements ValueDecoder {
  private final byte[] data;
  private final int width;
  private final int streamLength;
  private final ByteCursor firstStream;
  private final IntFunction<byte[]> scratch;

  SplitDecoder(ByteCursor in, int width, int valueCount, IntFunction<byte[]> scratch) {
    this.data = in.data();
    this.width = width;
    this.streamLength = valueCount;
    this.firstStream = new ByteCursor(data, in.take((long) valueCount * width), valueCount);
    this.scratch = scratch;
  }

  @Override
  public void read(Vector out, int at, int count) {
    int start = firstStream.take(count);
    byte[] joined = scratch.apply((count + 3) * width);
    int stream = 0;
    for (; stream + Integer.BYTES <= width; stream += Integer.BYTES) {
      joinFour(start + stream * streamLength, joined, stream, count);
    }
    for (; stream < width; stream++) {
      for (int i = 0; i < count; i++) {
        joined[i * width + stream] = data[start + stream * streamLength + i];
      }
    }
    if (out instanceof BytesVector bytes) {
      bytes.detach(at);
      for (int i = 0; i < count; i++) {
        bytes.set(at + i, joined, i * width, width);
      }
    } else {
      new PlainDecoder(new ByteCursor(joined, 0, count * width), width).read(out, at, count);
    }
  }

  @Override
  public void skip(int count) {
    firstStream.take(count);
  }

  /** Transposes four streams in squares of four bytes, so it may join up to 3 values too many. */
  private void joinFour(int from, byte[] joined, int to, int count) {
    for (int i = 0; i < count; i += 4, to += 4 * width) {
      long even = pair(from + i, from + i + 2 * streamLength);
      long odd = pair(from + i + streamLength, from + i + 3 * streamLength);
      long swap = (even >>> 8 ^ odd) & 0x00FF00FF00FF00FFL;
      even = swapMiddle(even ^ swap << 8);
      odd = swapMiddle(odd ^ swap);
      Bytes.putInt(joined, to, (int) even);
      Bytes.putInt(joined, to + width, (int) odd);
      Bytes.putInt(joined, to + 2 * width, (int) (even >>> 32));
      Bytes.putInt(joined, to + 3 * width, (int) (odd >>> 32));
    }
  }

  private long pair(int low, int high) {
    return Integer.toUnsignedLong(Bytes.getInt(data, low)) | (long) Bytes.getInt(data, high) << 32;
  }

  private static long swapMiddle(long shorts) {
    long swap = (shorts >>> 16 ^ shorts) & 0xFFFF0000L;
    return shorts ^ swap ^ swap << 16;
  }
}
