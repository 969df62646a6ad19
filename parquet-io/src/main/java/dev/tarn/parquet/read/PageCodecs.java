package dev.tarn.parquet.read;

import com.github.luben.zstd.ZstdDecompressCtx;
import dev.tarn.parquet.encoding.ByteCursor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.io.ParquetDecodingException;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;

/** Decompresses a page from one array into another. */
final class PageCodecs {
  /** As many as were ever in use at once. Each holds native memory, and is slow to make. */
  private static final Deque<ZstdDecompressCtx> IDLE_ZSTD = new ConcurrentLinkedDeque<>();

  private PageCodecs() {}

  /** Puts exactly {@code length} bytes at the start of {@code out}. */
  static void decompress(CompressionCodec codec, ByteCursor in, byte[] out, int length) {
    if (length == 0) {
      return;
    }
    int produced;
    try {
      produced = run(codec, in, out, length);
    } catch (IOException e) {
      throw new ParquetDecodingException("a page is not valid %s".formatted(codec), e);
    }
    if (produced != length) {
      throw new ParquetDecodingException(
          "a page holds %d bytes, not the %d that it claims".formatted(produced, length));
    }
  }

  private static int run(CompressionCodec codec, ByteCursor in, byte[] out, int length)
      throws IOException {
    return switch (codec) {
      case UNCOMPRESSED -> drain(stream(in), out, length);
      case ZSTD -> zstd(in, out, length);
      case SNAPPY -> snappy(in, out, length);
      case GZIP -> drain(new GZIPInputStream(stream(in), 16 << 10), out, length);
      case BROTLI -> drain(new BrotliInputStream(stream(in)), out, length);
      case LZ4_RAW -> block(new Lz4Decompressor(), in, out, 0, length);
      case LZO -> framed(new LzoDecompressor(), in, out, length);
      // Writers disagreed on whether this codec has Hadoop's frames.
      case LZ4 ->
          looksFramed(in, length)
              ? framed(new Lz4Decompressor(), in, out, length)
              : block(new Lz4Decompressor(), in, out, 0, length);
    };
  }

  private static int zstd(ByteCursor in, byte[] out, int length) {
    ZstdDecompressCtx idle = IDLE_ZSTD.pollFirst();
    ZstdDecompressCtx context = idle == null ? new ZstdDecompressCtx() : idle;
    try {
      return context.decompressByteArray(out, 0, length, in.data(), in.position(), in.remaining());
    } finally {
      IDLE_ZSTD.addFirst(context);
    }
  }

  private static int snappy(ByteCursor in, byte[] out, int length) throws IOException {
    // The native code writes as much as the input says, whatever the array's size.
    int claimed = Snappy.uncompressedLength(in.data(), in.position(), in.remaining());
    return claimed == length
        ? Snappy.uncompress(in.data(), in.position(), in.remaining(), out, 0)
        : claimed;
  }

  private static boolean looksFramed(ByteCursor in, int length) {
    if (in.remaining() < 2 * Integer.BYTES) {
      return false;
    }
    ByteCursor peek = new ByteCursor(in.data(), in.position(), in.remaining());
    return Integer.compareUnsigned(readBigEndian(peek), length) <= 0
        && Integer.compareUnsigned(readBigEndian(peek), peek.remaining()) <= 0;
  }

  /** Hadoop's frames: a length when decompressed, then blocks that each follow their own length. */
  private static int framed(Decompressor codec, ByteCursor in, byte[] out, int length) {
    int produced = 0;
    while (produced < length) {
      long frameEnd = produced + Integer.toUnsignedLong(readBigEndian(in));
      while (produced < frameEnd) {
        produced += block(codec, in.split(readBigEndian(in)), out, produced, length);
      }
    }
    return produced;
  }

  private static int block(Decompressor codec, ByteCursor in, byte[] out, int at, int end) {
    return codec.decompress(in.data(), in.position(), in.remaining(), out, at, end - at);
  }

  private static int readBigEndian(ByteCursor in) {
    return Integer.reverseBytes(in.readInt());
  }

  private static InputStream stream(ByteCursor in) {
    return new ByteArrayInputStream(in.data(), in.position(), in.remaining());
  }

  /** Reads to the stream's end, where a codec checks its own checksum. */
  private static int drain(InputStream stream, byte[] out, int length) throws IOException {
    try (stream) {
      return stream.readNBytes(out, 0, length + 1);
    }
  }
}
