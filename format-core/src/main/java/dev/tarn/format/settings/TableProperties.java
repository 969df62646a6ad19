package dev.tarn.format.settings;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Every table property that Tarn acts on. A setting whose name ends in a dot takes a column's name
 * after it.
 */
public final class TableProperties {
  /** The classes that declare table properties. */
  public static final List<Class<?>> TOPICS =
      List.of(
          CleanupProperties.class,
          CommitProperties.class,
          DeltaProperties.class,
          MaintenanceProperties.class,
          RowLevelProperties.class,
          MetadataFileProperties.class,
          MetadataProperties.class,
          ReadProperties.class,
          WriteProperties.class);

  private static final List<Setting<?>> ALL =
      TOPICS.stream().flatMap(topic -> Settings.declaredIn(topic).stream()).toList();
  private static final int MAX_TYPOS = 2;

  private TableProperties() {}

  /** What a table that Tarn creates starts with, where that is not the property's default. */
  public static Map<String, String> ofNewTable(int formatVersion) {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put(WriteProperties.CODEC.name(), "zstd");
    properties.put(MaintenanceProperties.AUTO_OPTIMIZE.name(), "true");
    if (formatVersion > 1) {
      String mergeOnRead = Setting.spelling(RowLevelProperties.Mode.MERGE_ON_READ);
      properties.put(RowLevelProperties.DELETE_MODE.name(), mergeOnRead);
      properties.put(RowLevelProperties.UPDATE_MODE.name(), mergeOnRead);
      properties.put(RowLevelProperties.MERGE_MODE.name(), mergeOnRead);
    }
    return properties;
  }

  /**
   * Refuses a bad value, and a {@code write.} key that is nearly a known one. Other keys may be
   * another engine's, or the user's own.
   */
  public static void check(String key, String value) {
    for (Setting<?> setting : ALL) {
      if (setting.name().endsWith(".")
          ? key.startsWith(setting.name())
          : key.equals(setting.name())) {
        setting.named(key).parse(value);
        return;
      }
    }
    nearMiss(key)
        .ifPresent(
            known -> {
              throw new TarnException(
                  ErrorCode.INVALID_ARGUMENT,
                  "'%s' is not a table property. Did you mean '%s'?".formatted(key, known));
            });
  }

  private static Optional<String> nearMiss(String key) {
    String typed = key.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    return ALL.stream()
        .map(Setting::name)
        .filter(known -> known.startsWith("write.") || known.equals(typed))
        .filter(
            known ->
                known.startsWith(typed + "-")
                    || (Math.abs(known.length() - typed.length()) <= MAX_TYPOS
                        && editDistance(known, typed) <= MAX_TYPOS))
        .min(Comparator.comparingInt(known -> editDistance(known, typed)));
  }

  private static int editDistance(String from, String to) {
    int[] distances = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = distances[0];
      distances[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int substituted = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = distances[j];
        distances[j] = Math.min(substituted, Math.min(distances[j], distances[j - 1]) + 1);
      }
    }
    return distances[to.length()];
  }
}
