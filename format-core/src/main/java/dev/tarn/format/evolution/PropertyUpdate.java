package dev.tarn.format.evolution;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.settings.MetadataProperties;
import dev.tarn.format.settings.TableProperties;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Changes table properties, checking each value now so that no later write trips over it. */
public final class PropertyUpdate {
  private PropertyUpdate() {}

  /**
   * The changes that set these properties. {@code format-version} is not stored: it upgrades the
   * table.
   */
  public static List<Change> setting(TableMetadata base, Map<String, String> properties) {
    List<Change> changes = new ArrayList<>();
    MetadataProperties.FORMAT_VERSION
        .findIn(properties)
        .filter(version -> version != base.formatVersion())
        .ifPresent(version -> changes.add(new Change.UpgradeFormatVersion(version)));
    Map<String, String> stored = checked(properties);
    stored
        .entrySet()
        .removeIf(entry -> entry.getValue().equals(base.properties().get(entry.getKey())));
    if (!stored.isEmpty()) {
      changes.add(new Change.SetProperties(stored));
    }
    return changes;
  }

  public static List<Change> removing(TableMetadata base, Predicate<String> keys) {
    List<String> present = base.properties().keySet().stream().filter(keys).toList();
    return present.isEmpty() ? List.of() : List.of(new Change.RemoveProperties(present));
  }

  /** The properties to store, once all have been checked. */
  public static Map<String, String> checked(Map<String, String> properties) {
    if (properties.containsKey(TableMetadata.ENCRYPTION_KEY_PROPERTY)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Table encryption is not supported. Leave out '%s' and use the storage's own encryption."
              .formatted(TableMetadata.ENCRYPTION_KEY_PROPERTY));
    }
    properties.forEach(TableProperties::check);
    NameMapping.from(properties);
    Map<String, String> stored = new LinkedHashMap<>(properties);
    stored.remove(MetadataProperties.FORMAT_VERSION.name());
    return stored;
  }
}
