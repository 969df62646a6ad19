package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import java.io.InputStream;
import org.apache.parquet.io.ParquetDecodingException;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/**
 * Parses Parquet's metadata structures. Unlike parquet-java's {@code Util}, it refuses a list or
 * string longer than its input before allocating it, and does not intern every string.
 */
final class Thrift {
  private Thrift() {}

  /** Fills {@code empty} from the cursor, which is moved past it. */
  static <T extends TBase<?, ?>> T parse(T empty, ByteCursor in) {
    int limit = in.remaining();
    try {
      empty.read(new TCompactProtocol(new TIOStreamTransport(new Stream(in)), limit, limit));
      return empty;
    } catch (TException | StackOverflowError e) {
      throw new ParquetDecodingException(
          "its %s cannot be parsed".formatted(empty.getClass().getSimpleName()), e);
    }
  }

  private static final class Stream extends InputStream {
    private final ByteCursor in;

    Stream(ByteCursor in) {
      this.in = in;
    }

    @Override
    public int read() {
      return in.remaining() == 0 ? -1 : in.data()[in.take(1)] & 0xFF;
    }

    @Override
    public int read(byte[] target, int at, int wanted) {
      int count = Math.min(wanted, in.remaining());
      if (count == 1) {
        target[at] = in.data()[in.take(1)];
      } else {
        System.arraycopy(in.data(), in.take(count), target, at, count);
      }
      return count == 0 && wanted > 0 ? -1 : count;
    }
  }
}
