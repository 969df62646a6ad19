package dev.tarn.format.commit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Json;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The last version that each application has committed, which makes a repeated write harmless.
 *
 * <p>Each of Tarn's snapshots lists them all in its summary. So they belong to a branch, outlive
 * the expiry of older snapshots, and go back with a rollback. Other engines' snapshots list none.
 * When Tarn expires the parent of one, a table property lists them for it; when another engine
 * does, they are found in {@link BranchMarkers}. A long list is shortened by {@link SharedMarkers}.
 */
public final class WriteMarkers {
  /** The summary's key, whose value is a JSON object from application to version. */
  public static final String KEY = "tarn.txn";

  /** The start of the keys of all table properties that hold markers. */
  public static final String PROPERTY_PREFIX = KEY + ".";

  /** Followed by a snapshot's id, the table property that stands in for its {@link #KEY}. */
  private static final String OF_SNAPSHOT = PROPERTY_PREFIX + "snapshot.";

  /** Iceberg's streaming sink leaves these, and a stream may move over from it. */
  private static final String QUERY_ID = "spark.sql.streaming.queryId";

  private static final String EPOCH_ID = "spark.sql.streaming.epochId";
  private static final String NONE = "{}";

  private WriteMarkers() {}

  /** The markers as of a snapshot, which other engines' snapshots take from their ancestors. */
  public static Map<String, Long> at(TableMetadata table, @Nullable Snapshot snapshot) {
    Map<String, Long> markers = new TreeMap<>();
    if (snapshot == null) {
      return markers;
    }
    for (Iterator<Snapshot> line = table.ancestors(snapshot.id()).iterator(); line.hasNext(); ) {
      Snapshot ancestor = line.next();
      Map<String, String> summary = ancestor.summary();
      String epoch = summary.getOrDefault(EPOCH_ID, "");
      if (summary.containsKey(QUERY_ID) && epoch.matches("\\d{1,18}")) {
        markers.merge(summary.get(QUERY_ID), Long.parseLong(epoch), Math::max);
      }
      String listed = summary.getOrDefault(KEY, table.properties().get(propertyOf(ancestor)));
      if (listed != null) {
        addAll(listed, markers);
        addAll(SharedMarkers.of(table, ancestor), markers);
        break;
      }
      if (ancestor.parentId() != null && table.parentOf(ancestor).isEmpty()) {
        addAll(BranchMarkers.inheritedBy(table, ancestor), markers);
      }
    }
    return markers;
  }

  /** The markers that a snapshot's own write set. If its parent has expired, all that it lists. */
  public static Map<String, Long> setBy(TableMetadata table, Snapshot snapshot) {
    Map<String, Long> markers = at(table, snapshot);
    at(table, table.parentOf(snapshot).orElse(null)).forEach(markers::remove);
    return markers;
  }

  /** The changes that keep each snapshot's markers as they are, once others have been removed. */
  public static List<Change> outliving(TableMetadata before, TableMetadata after) {
    Map<String, String> listed = new TreeMap<>();
    for (Snapshot snapshot : after.snapshots()) {
      if (!snapshot.summary().containsKey(KEY) && after.parentOf(snapshot).isEmpty()) {
        Map<String, Long> markers = at(before, snapshot);
        if (!markers.isEmpty()) {
          listed.put(propertyOf(snapshot), toJson(markers));
        }
      }
    }
    List<String> unused =
        after.properties().keySet().stream()
            .filter(key -> key.startsWith(OF_SNAPSHOT) && !listed.containsKey(key))
            .toList();
    listed.entrySet().removeAll(after.properties().entrySet());
    List<Change> changes = new ArrayList<>();
    if (!unused.isEmpty()) {
      changes.add(new Change.RemoveProperties(unused));
    }
    if (!listed.isEmpty()) {
      changes.add(new Change.SetProperties(listed));
    }
    return changes;
  }

  private static String propertyOf(Snapshot snapshot) {
    return OF_SNAPSHOT + snapshot.id();
  }

  /** Whether any branch has or had a marker of this application, whose id is a UUID. */
  public static boolean wasEverSet(TableMetadata table, String application) {
    return table.properties().entrySet().stream()
        .anyMatch(
            property ->
                property.getKey().startsWith(PROPERTY_PREFIX)
                    && property.getValue().contains(application));
  }

  /** The markers in a snapshot's own summary, and in the shared list that it names. */
  static Map<String, Long> listedBy(TableMetadata table, Snapshot snapshot) {
    Map<String, Long> markers = new TreeMap<>(SharedMarkers.of(table, snapshot));
    addAll(snapshot.summary().getOrDefault(KEY, NONE), markers);
    return markers;
  }

  /** The value of {@link #KEY} for a child of {@code parent} whose change has this summary. */
  static String after(TableMetadata table, @Nullable Snapshot parent, Map<String, String> summary) {
    Map<String, Long> markers = at(table, parent);
    addAll(summary.getOrDefault(KEY, NONE), markers);
    return toJson(markers);
  }

  private static void addAll(String json, Map<String, Long> markers) {
    if (!json.equals(NONE)) {
      addAll(fromJson(Json.parse(json)), markers);
    }
  }

  private static void addAll(Map<String, Long> more, Map<String, Long> markers) {
    more.forEach((application, version) -> markers.merge(application, version, Math::max));
  }

  static Map<String, Long> fromJson(JsonNode json) {
    Map<String, Long> markers = new TreeMap<>();
    json.properties().forEach(entry -> markers.put(entry.getKey(), entry.getValue().asLong()));
    return markers;
  }

  /** The markers as a value of {@link #KEY}. */
  public static String toJson(Map<String, Long> markers) {
    return Json.toString(
        out -> {
          out.writeStartObject();
          for (Map.Entry<String, Long> marker : markers.entrySet()) {
            out.writeNumberField(marker.getKey(), marker.getValue());
          }
          out.writeEndObject();
        });
  }
}
