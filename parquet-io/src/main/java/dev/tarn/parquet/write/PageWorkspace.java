package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.encoding.DeltaEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Map;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;

/**
 * The compressor and the scratch space that encode a page. All the writers of one thread can share
 * one, which keeps each of them small.
 */
public final class PageWorkspace implements AutoCloseable {
  final ByteSink page = new ByteSink();
  final DeltaEncoder delta = new DeltaEncoder();

  private final CompressionCodecName codec;
  private final @Nullable Integer level;
  private @Nullable ZstdPages zstd;
  private @Nullable CodecFactory otherCodecs;

  private int[] ints = new int[0];
  private long[] longs = new long[0];

  /** A workspace for a codec, at the given level or its default. */
  public PageWorkspace(CompressionCodecName codec, @Nullable Integer level) {
    this.codec = codec;
    this.level = level;
  }

  CompressionCodecName codec() {
    return codec;
  }

  int[] ints(int count) {
    if (ints.length < count) {
      ints = new int[Math.max(count, 2 * ints.length)];
    }
    return ints;
  }

  long[] longs(int count) {
    if (longs.length < count) {
      longs = new long[Math.max(count, 2 * longs.length)];
    }
    return longs;
  }

  /** Compresses {@link #page} into an array of its own. */
  byte[] compressPage(ColumnDescriptor column) {
    if (codec == CompressionCodecName.UNCOMPRESSED) {
      return Arrays.copyOf(page.array(), page.size());
    }
    if (codec != CompressionCodecName.ZSTD) {
      return compressWithOtherCodec();
    }
    if (zstd == null) {
      zstd = new ZstdPages(level);
    }
    return zstd.compress(page.array(), page.size(), column);
  }

  private byte[] compressWithOtherCodec() {
    if (otherCodecs == null) {
      otherCodecs = new CodecFactory(new PlainParquetConfiguration(gzipLevel()), page.size());
    }
    try {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      BytesInput input = BytesInput.from(page.array(), 0, page.size());
      otherCodecs.getCompressor(codec).compress(input).writeAllTo(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot compress a page with " + codec, e);
    }
  }

  /** Hadoop names zlib's levels in words. */
  private Map<String, String> gzipLevel() {
    String[] names = {
      "NO_COMPRESSION",
      "BEST_SPEED",
      "TWO",
      "THREE",
      "FOUR",
      "FIVE",
      "SIX",
      "SEVEN",
      "EIGHT",
      "BEST_COMPRESSION"
    };
    return level == null
        ? Map.of()
        : Map.of("zlib.compress.level", names[Math.max(0, Math.min(level, names.length - 1))]);
  }

  @Override
  public void close() {
    if (zstd != null) {
      zstd.close();
      zstd = null;
    }
    if (otherCodecs != null) {
      otherCodecs.release();
      otherCodecs = null;
    }
  }
}
