package dev.tarn.format.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import dev.tarn.format.settings.CatalogOptions;
import dev.tarn.format.storage.Locations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dropped tables of a catalog service that has no place for them. Each is a property of its
 * namespace, which this view of the namespaces hides.
 */
public final class DropLedger implements Namespaces {
  private static final Logger LOG = LoggerFactory.getLogger(DropLedger.class);
  private static final String PREFIX = "tarn.dropped.";

  private final Store stored;

  /** Namespaces whose updates leave the other properties alone, however they overlap. */
  public interface Store extends Namespaces {
    /** Removes a property, and tells whether it was this call that did. */
    boolean take(List<String> namespace, String key);
  }

  public DropLedger(Store stored) {
    this.stored = stored;
  }

  /**
   * Drops a table and then lists it, so that a crash cannot leave a live table listed for purging.
   *
   * @param pointer looks up the table's metadata file
   * @param removal is given that file, drops the table if it is still there, and tells its last one
   */
  public Optional<DroppedTable> drop(
      TableName name,
      Supplier<Optional<String>> pointer,
      Function<String, Optional<String>> removal) {
    Optional<String> last = pointer.get();
    try {
      last = last.flatMap(removal);
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN || pointer.get().isPresent()) {
        throw e;
      }
    }
    Optional<DroppedTable> dropped =
        last.map(file -> new DroppedTable(name, file, System.currentTimeMillis()));
    dropped.ifPresent(this::add);
    return dropped;
  }

  private void add(DroppedTable dropped) {
    String entry =
        Json.toString(
            out -> {
              out.writeStartObject();
              out.writeStringField("name", dropped.name().name());
              out.writeStringField("metadata-location", dropped.metadataLocation());
              out.writeNumberField("dropped-at-ms", dropped.droppedAtMillis());
              out.writeEndObject();
            });
    try {
      stored.update(dropped.name().namespace(), Map.of(keyOf(dropped), entry), List.of());
    } catch (TarnException e) {
      LOG.warn(
          "Dropped {}, but could not note that for UNDROP. To bring it back, register {}",
          dropped.name(),
          dropped.metadataLocation(),
          e);
    }
  }

  private boolean contains(DroppedTable dropped) {
    return stored
        .find(dropped.name().namespace())
        .filter(properties -> properties.containsKey(keyOf(dropped)))
        .isPresent();
  }

  /** Takes a table off the list. Of a purge and an UNDROP that race, only one gets true. */
  public boolean remove(DroppedTable dropped) {
    return contains(dropped) && stored.take(dropped.name().namespace(), keyOf(dropped));
  }

  /** Unlists a table before {@code comeback} makes it live, so that it is never both. */
  public Table restore(DroppedTable dropped, Supplier<Table> comeback) {
    boolean unlisted = false;
    try {
      unlisted = remove(dropped);
      if (!unlisted) {
        throw CatalogErrors.notDropped(dropped);
      }
      return comeback.get();
    } catch (TarnException e) {
      if (e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        throw CatalogErrors.undropUnknown(dropped, e);
      }
      if (unlisted) {
        add(dropped);
      }
      throw e;
    }
  }

  /** Oldest drop first. */
  public List<DroppedTable> entries() {
    List<DroppedTable> dropped = new ArrayList<>();
    for (List<String> namespace : stored.listRecursively(List.of())) {
      Map<String, String> properties =
          namespace.isEmpty() ? Map.of() : stored.find(namespace).orElse(Map.of());
      for (String text : CatalogOptions.withPrefix(properties, PREFIX).values()) {
        JsonNode entry = Json.parse(text);
        dropped.add(
            new DroppedTable(
                new TableName(namespace, Json.string(entry, "name")),
                Json.string(entry, "metadata-location"),
                Json.longValue(entry, "dropped-at-ms")));
      }
    }
    dropped.sort(Comparator.comparingLong(DroppedTable::droppedAtMillis));
    return dropped;
  }

  @Override
  public List<List<String>> list(List<String> parent) {
    return stored.list(parent);
  }

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    return stored
        .find(namespace)
        .map(
            properties -> {
              Map<String, String> visible = new TreeMap<>(properties);
              visible.keySet().removeIf(key -> key.startsWith(PREFIX));
              return visible;
            });
  }

  @Override
  public void create(List<String> namespace, Map<String, String> properties) {
    stored.create(namespace, properties);
  }

  @Override
  public void update(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    stored.update(namespace, updates, removals);
  }

  @Override
  public boolean drop(List<String> namespace) {
    return stored.drop(namespace);
  }

  private static String keyOf(DroppedTable dropped) {
    return PREFIX
        + dropped.droppedAtMillis()
        + "."
        + Locations.fileName(dropped.metadataLocation());
  }
}
