package dev.tarn.parquet.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compresses pages with contexts that it keeps; Hadoop's codec would make one for every page.
 *
 * <p>On encoded pages, level 1 comes within a few percent of level 3 in much less time. The
 * exception is text of short words, whose repeats it misses. So unless a level is given, each
 * column now and then tries a search for shorter repeats, and keeps it for as long as it pays. And
 * where compression saves little, as on random doubles, it leaves out the entropy coding, which is
 * most of the cost of reading such a page.
 */
final class ZstdPages implements AutoCloseable {
  private static final int SHORT_MATCH_BYTES = 5;
  private static final int SHORT_MATCH_HASH_LOG = 16;
  private static final double WORTHWHILE_RATIO = 0.9;
  private static final double HOPELESS_RATIO = 0.93;
  private static final int MIN_TRIAL_BYTES = 32 << 10;
  private static final int PAGES_BETWEEN_TRIALS = 64;

  /** Few, because a column that changes its nature would waste much space until the next trial. */
  private static final int HOPELESS_PAGES_BETWEEN_TRIALS = 8;

  private enum Effort {
    REPEATS_ONLY,
    USUAL,
    SHORT_REPEATS
  }

  private static final class Choice {
    private Effort effort = Effort.USUAL;
    private int pagesUntilTrial;
  }

  private final @Nullable Integer givenLevel;
  private final Map<Effort, ZstdCompressCtx> contexts = new EnumMap<>(Effort.class);
  private final Map<Object, Choice> choices = new IdentityHashMap<>();
  private byte[] scratch = new byte[0];

  ZstdPages(@Nullable Integer level) {
    givenLevel = level;
  }

  /** Compresses a page of a column, which is the same object in every file. */
  byte[] compress(byte[] page, int size, Object column) {
    if (givenLevel != null || size < MIN_TRIAL_BYTES) {
      return compress(Effort.USUAL, page, size);
    }
    Choice choice = choices.computeIfAbsent(column, key -> new Choice());
    if (choice.pagesUntilTrial-- > 0) {
      return compress(choice.effort, page, size);
    }
    choice.pagesUntilTrial = PAGES_BETWEEN_TRIALS;
    byte[] usual = compress(Effort.USUAL, page, size);
    byte[] thorough = compress(Effort.SHORT_REPEATS, page, size);
    if (thorough.length < WORTHWHILE_RATIO * usual.length) {
      choice.effort = Effort.SHORT_REPEATS;
      return thorough;
    }
    choice.effort = Effort.USUAL;
    if (usual.length > HOPELESS_RATIO * size) {
      choice.effort = Effort.REPEATS_ONLY;
      choice.pagesUntilTrial = HOPELESS_PAGES_BETWEEN_TRIALS;
    }
    return usual;
  }

  @Override
  public void close() {
    contexts.values().forEach(ZstdCompressCtx::close);
  }

  private ZstdCompressCtx newContext(Effort effort) {
    ZstdCompressCtx context = new ZstdCompressCtx();
    return switch (effort) {
      // Negative levels store what is no repeat as it is.
      case REPEATS_ONLY -> context.setLevel(-1);
      case USUAL -> context.setLevel(givenLevel == null ? 1 : givenLevel);
      case SHORT_REPEATS ->
          context.setLevel(1).setMinMatch(SHORT_MATCH_BYTES).setHashLog(SHORT_MATCH_HASH_LOG);
    };
  }

  private byte[] compress(Effort effort, byte[] page, int size) {
    ZstdCompressCtx context = contexts.computeIfAbsent(effort, this::newContext);
    int bound = Math.toIntExact(Zstd.compressBound(size));
    if (scratch.length < bound) {
      scratch = new byte[Math.max(bound, 2 * scratch.length)];
    }
    return Arrays.copyOf(scratch, context.compressByteArray(scratch, 0, bound, page, 0, size));
  }
}
