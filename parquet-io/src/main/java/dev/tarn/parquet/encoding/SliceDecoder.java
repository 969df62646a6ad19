package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import org.apache.parquet.io.ParquetDecodingException;

/** Reads byte strings that lie whole in the page, so that a vector can view them there. */
abstract class SliceDecoder implements ValueDecoder {
  final ByteCursor in;

  SliceDecoder(ByteCursor in) {
    this.in = in;
  }

  /** Passes over {@code count} values, noting where in the page each one is. */
  abstract void locate(int[] starts, int[] lengths, int at, int count);

  @Override
  @SuppressWarnings("ReferenceEquality")
  public final void read(Vector vector, int at, int count) {
    BytesVector out = (BytesVector) vector;
    if (at == 0) {
      out.view(in.data());
    }
    if (out.data() == in.data()) {
      locate(out.starts(), out.lengths(), at, count);
      return;
    }
    // Earlier rows came from another page, and a vector has one array.
    out.detach(at);
    int from = in.position();
    int[] starts = out.starts();
    locate(starts, out.lengths(), at, count);
    int length = in.position() - from;
    int to = out.reserve(length);
    System.arraycopy(in.data(), from, out.data(), to, length);
    for (int i = at; i < at + count; i++) {
      starts[i] += to - from;
    }
  }

  /** PLAIN for BYTE_ARRAY: each value follows its length. */
  static final class Prefixed extends SliceDecoder {
    Prefixed(ByteCursor in) {
      super(in);
    }

    @Override
    void locate(int[] starts, int[] lengths, int at, int count) {
      byte[] data = in.data();
      int position = in.position();
      int last = position + in.remaining() - Integer.BYTES;
      for (int i = at; i < at + count; i++) {
        int length = lengthAt(data, position, last);
        starts[i] = position + Integer.BYTES;
        lengths[i] = length;
        position += Integer.BYTES + length;
      }
      in.take(position - in.position());
    }

    @Override
    public void skip(int count) {
      byte[] data = in.data();
      int position = in.position();
      int last = position + in.remaining() - Integer.BYTES;
      for (int i = 0; i < count; i++) {
        position += Integer.BYTES + lengthAt(data, position, last);
      }
      in.take(position - in.position());
    }

    private static int lengthAt(byte[] data, int position, int last) {
      int length = Bytes.getInt(data, position);
      if (length < 0 || length > last - position) {
        throw new ParquetDecodingException("a value runs past the end of its page");
      }
      return length;
    }
  }

  /** PLAIN for FIXED_LEN_BYTE_ARRAY and INT96. */
  static final class Fixed extends SliceDecoder {
    private final int width;

    Fixed(ByteCursor in, int width) {
      super(in);
      this.width = width;
    }

    @Override
    void locate(int[] starts, int[] lengths, int at, int count) {
      int start = in.take((long) count * width);
      for (int i = 0; i < count; i++) {
        starts[at + i] = start + i * width;
        lengths[at + i] = width;
      }
    }

    @Override
    public void skip(int count) {
      in.take((long) count * width);
    }
  }

  /** DELTA_LENGTH_BYTE_ARRAY: all lengths, then all values. */
  static final class Measured extends SliceDecoder {
    private final DeltaDecoder lengthDecoder;
    private final int[] skipped = new int[256];

    Measured(ByteCursor in) {
      super(in);
      this.lengthDecoder = DeltaDecoder.splitOff(in);
    }

    @Override
    void locate(int[] starts, int[] lengths, int at, int count) {
      lengthDecoder.read(lengths, at, count);
      for (int i = at; i < at + count; i++) {
        starts[i] = in.take(lengths[i]);
      }
    }

    @Override
    public void skip(int count) {
      for (; count > 0; count -= skipped.length) {
        locate(skipped, skipped, 0, Math.min(count, skipped.length));
      }
    }
  }
}
