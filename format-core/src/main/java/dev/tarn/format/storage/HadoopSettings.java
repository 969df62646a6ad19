package dev.tarn.format.storage;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/**
 * How a Hadoop configuration differs from Hadoop's defaults: a few hundred bytes, where the whole
 * takes tens of kilobytes and milliseconds to rebuild. It may hold secrets, and never prints them.
 */
public final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 1;

  /** Neither XML configuration nor command lines can hold this character. */
  private static final String SEPARATOR = "\0";

  /** Keys and values in turn: one string is the cheapest thing for Java to serialize. */
  private final String packed;

  private final boolean defaultIsLocal;

  HadoopSettings(Map<String, String> overrides) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(overrides)
        .forEach(
            (key, value) -> text.append(key).append(SEPARATOR).append(value).append(SEPARATOR));
    this.packed = text.toString();
    this.defaultIsLocal = Locations.isLocal(overrides.getOrDefault("fs.defaultFS", "file:///"));
  }

  /** The settings of {@code configuration} that were chosen and that a file system might read. */
  public static Map<String, String> overrides(Configuration configuration) {
    Map<String, String> overrides = new TreeMap<>();
    for (Map.Entry<String, String> entry : configuration) {
      String key = entry.getKey();
      if (!key.startsWith("spark.") && !isDefault(configuration.getPropertySources(key))) {
        overrides.put(key, entry.getValue());
      }
    }
    return overrides;
  }

  private static boolean isDefault(String[] sources) {
    return sources != null && Arrays.stream(sources).allMatch(s -> s.endsWith("-default.xml"));
  }

  /** Whether the path is on a local disk. One without a scheme is on Hadoop's default system. */
  boolean isLocal(String path) {
    String scheme = Locations.scheme(path);
    return scheme.isEmpty() ? defaultIsLocal : scheme.equals("file");
  }

  Configuration toConfiguration() {
    Configuration configuration = new Configuration();
    String[] parts = packed.split(SEPARATOR, -1);
    for (int i = 0; i + 1 < parts.length; i += 2) {
      configuration.set(parts[i], parts[i + 1]);
    }
    return configuration;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof HadoopSettings that && packed.equals(that.packed);
  }

  @Override
  public int hashCode() {
    return packed.hashCode();
  }
}
