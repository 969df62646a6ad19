package dev.tarn.format.settings;

import java.util.Locale;

/**
 * Which statistics a manifest keeps for a column.
 *
 * @param boundLength how many code points or bytes of its bounds are kept; 0 for no bounds
 */
public record MetricsMode(boolean keepsCounts, int boundLength) {
  public static final MetricsMode NONE = new MetricsMode(false, 0);
  public static final MetricsMode COUNTS = new MetricsMode(true, 0);
  public static final MetricsMode TRUNCATE_16 = new MetricsMode(true, 16);
  public static final MetricsMode FULL = new MetricsMode(true, Integer.MAX_VALUE);

  static final String SPELLINGS = "none, counts, truncate(length) or full";

  static MetricsMode parse(String text) {
    String word = text.replace(" ", "").toLowerCase(Locale.ROOT);
    if (word.matches("truncate\\([1-9]\\d{0,8}\\)")) {
      return new MetricsMode(true, Integer.parseInt(word.replaceAll("\\D", "")));
    }
    return switch (word) {
      case "none" -> NONE;
      case "counts" -> COUNTS;
      case "full" -> FULL;
      default -> throw new IllegalArgumentException("not a metrics mode");
    };
  }
}
