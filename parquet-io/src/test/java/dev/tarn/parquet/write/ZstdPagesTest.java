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
}
