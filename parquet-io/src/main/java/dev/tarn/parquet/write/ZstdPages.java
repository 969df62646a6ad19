package dev.tarn.parquet.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compresses pages with contexts that it keeps; Hadoop's codec would make one for every page.
 *
 * <p>On encoded pages, level 1 comes within a few percent of level 3 in much less time. The
 * exception is text of short words, whose repeats it misses. So unless a level is given, each
 * column now and then tries a search for shorter repeats, and keeps it for as long as it pays.
 */
final class ZstdPages implements AutoCloseable {
  private static final int SHORT_MATCH_BYTES = 5;
  private static final int SHORT_MATCH_HASH_LOG = 16;
  private static final double WORTHWHILE_RATIO = 0.9;
  private static final int MIN_TRIAL_BYTES = 32 << 10;
  private static final int PAGES_BETWEEN_TRIALS = 64;

  private static final class Choice {
    private boolean searchesHarder;
    private int pagesUntilTrial;
  }

  private final ZstdCompressCtx usual = new ZstdCompressCtx();
  private final boolean isLevelGiven;
  private final Map<Object, Choice> choices = new IdentityHashMap<>();
  private @Nullable ZstdCompressCtx harder;
  private byte[] scratch = new byte[0];

  ZstdPages(@Nullable Integer level) {
    isLevelGiven = level != null;
    usual.setLevel(level == null ? 1 : level);
  }

  /** Compresses a page of a column, which is the same object in every file. */
  byte[] compress(byte[] page, int size, Object column) {
    if (isLevelGiven || size < MIN_TRIAL_BYTES) {
      return compress(usual, page, size);
    }
    Choice choice = choices.computeIfAbsent(column, key -> new Choice());
    if (choice.pagesUntilTrial-- > 0) {
      return compress(choice.searchesHarder ? harder() : usual, page, size);
    }
    byte[] quick = compress(usual, page, size);
    byte[] thorough = compress(harder(), page, size);
    choice.searchesHarder = thorough.length < WORTHWHILE_RATIO * quick.length;
    choice.pagesUntilTrial = PAGES_BETWEEN_TRIALS;
    return choice.searchesHarder ? thorough : quick;
  }

  @Override
  public void close() {
    usual.close();
    if (harder != null) {
      harder.close();
    }
  }

  private ZstdCompressCtx harder() {
    if (harder == null) {
      harder = new ZstdCompressCtx();
      harder.setLevel(1).setMinMatch(SHORT_MATCH_BYTES).setHashLog(SHORT_MATCH_HASH_LOG);
    }
    return harder;
  }

  private byte[] compress(ZstdCompressCtx context, byte[] page, int size) {
    int bound = Math.toIntExact(Zstd.compressBound(size));
    if (scratch.length < bound) {
      scratch = new byte[Math.max(bound, 2 * scratch.length)];
    }
    return Arrays.copyOf(scratch, context.compressByteArray(scratch, 0, bound, page, 0, size));
  }
}
