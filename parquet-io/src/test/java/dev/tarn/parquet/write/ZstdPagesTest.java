package dev.tarn.parquet.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ZstdPagesTest {
  @Test
  void textOfShortWordsIsNearlyAsSmallAsAtLevelThree() {
    byte[] text =
        new Random(1)
            .ints(150_000, 0, 5000)
            .mapToObj(word -> Integer.toString(word * 7919, 36))
            .collect(Collectors.joining(" "))
            .getBytes(UTF_8);
    int levelThree = Zstd.compress(text, 3).length;
    assertThat(Zstd.compress(text, 1)).hasSizeGreaterThan(levelThree * 12 / 10);

    Object column = new Object();
    try (ZstdPages pages = new ZstdPages(null)) {
      for (int page = 0; page < 2; page++) {
        byte[] compressed = pages.compress(text, text.length, column);
        assertThat(compressed).hasSizeLessThan(levelThree * 105 / 100);
        assertThat(Zstd.decompress(compressed, text.length)).isEqualTo(text);
      }
    }
  }

  @Test
  void pagesAreLeftAsTheyAreOnlyWhileCompressionSavesLittle() {
    byte[] noise = randomBytesBelow(256);
    for (int i = 0; i < noise.length; i += Double.BYTES) {
      noise[i] = 0x40;
    }
    byte[] digits = randomBytesBelow(16);
    Object column = new Object();
    try (ZstdPages pages = new ZstdPages(null)) {
      assertThat(pages.compress(noise, noise.length, column)).hasSizeLessThan(noise.length);

      byte[] stored = pages.compress(noise, noise.length, column);
      assertThat(stored).hasSizeGreaterThan(noise.length);
      assertThat(Zstd.decompress(stored, noise.length)).isEqualTo(noise);

      for (int page = 0; page < 8; page++) {
        pages.compress(digits, digits.length, column);
      }
      assertThat(pages.compress(digits, digits.length, column))
          .hasSizeLessThan(digits.length * 6 / 10);
    }
  }

  private static byte[] randomBytesBelow(int bound) {
    Random random = new Random(1);
    byte[] bytes = new byte[100_000];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) random.nextInt(bound);
    }
    return bytes;
  }
}
