package dev.tarn.format.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.Deflater;
import org.jspecify.annotations.Nullable;

/**
 * A run of a file's bytes that many versions of the file have in common, and so is compressed only
 * once.
 */
final class Fragment {
  private static final byte[] GZIP_HEADER = {
    0x1f, (byte) 0x8b, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, 0
  };
  private static final byte[] EMPTY_FINAL_BLOCK = {3, 0};

  private final byte[] bytes;
  private volatile byte @Nullable [] deflated;

  Fragment(byte[] bytes) {
    this.bytes = bytes;
  }

  static Fragment of(String text) {
    return new Fragment(text.getBytes(UTF_8));
  }

  static byte[] join(List<Fragment> fragments) {
    return concatenate(fragments.stream().map(fragment -> fragment.bytes).toList());
  }

  /**
   * One ordinary gzip stream: deflate blocks that end on a byte and refer to nothing before them
   * can be laid end to end.
   */
  static byte[] gzip(List<Fragment> fragments) {
    List<byte[]> parts = new ArrayList<>();
    parts.add(GZIP_HEADER);
    CRC32 checksum = new CRC32();
    int length = 0;
    for (Fragment fragment : fragments) {
      parts.add(fragment.deflated());
      checksum.update(fragment.bytes);
      length += fragment.bytes.length;
    }
    parts.add(EMPTY_FINAL_BLOCK);
    parts.add(
        ByteBuffer.allocate(2 * Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt((int) checksum.getValue())
            .putInt(length)
            .array());
    return concatenate(parts);
  }

  static boolean isGzip(byte[] file) {
    return file.length > 1 && file[0] == GZIP_HEADER[0] && file[1] == GZIP_HEADER[1];
  }

  private byte[] deflated() {
    byte[] blocks = deflated;
    if (blocks == null) {
      blocks = deflate(bytes);
      deflated = blocks;
    }
    return blocks;
  }

  private static byte[] deflate(byte[] plain) {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, /* nowrap= */ true);
    try {
      deflater.setInput(plain);
      ByteArrayOutputStream blocks = new ByteArrayOutputStream();
      byte[] buffer = new byte[8192];
      int written;
      do {
        written = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
        blocks.write(buffer, 0, written);
      } while (written == buffer.length);
      return blocks.toByteArray();
    } finally {
      deflater.end();
    }
  }

  private static byte[] concatenate(List<byte[]> parts) {
    ByteBuffer whole =
        ByteBuffer.allocate(Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum()));
    parts.forEach(whole::put);
    return whole.array();
  }
}
