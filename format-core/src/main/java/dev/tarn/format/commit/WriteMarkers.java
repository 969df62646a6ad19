package dev.tarn.format.commit;

import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Json;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The last version that each application has committed, which makes a repeated write harmless.
 *
 * <p>Each of Tarn's snapshots lists them all in its summary. So they belong to a branch, outlive
 * the expiry of older snapshots, and go back with a rollback.
 */
public final class WriteMarkers {
  /** The summary's key, whose value is a JSON object from application to version. */
  public static final String KEY = "tarn.txn";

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
      Map<String, String> summary = line.next().summary();
      String epoch = summary.getOrDefault(EPOCH_ID, "");
      if (summary.containsKey(QUERY_ID) && epoch.matches("\\d{1,18}")) {
        markers.merge(summary.get(QUERY_ID), Long.parseLong(epoch), Math::max);
      }
      if (summary.containsKey(KEY)) {
        addAll(summary.get(KEY), markers);
        break;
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

  /** The summary entry with which a change sets one marker. */
  public static Map<String, String> setting(String application, long version) {
    return Map.of(KEY, toJson(Map.of(application, version)));
  }

  /** The value of {@link #KEY} for a child of {@code parent} whose change has this summary. */
  static String after(TableMetadata table, @Nullable Snapshot parent, Map<String, String> summary) {
    Map<String, Long> markers = at(table, parent);
    addAll(summary.getOrDefault(KEY, NONE), markers);
    return toJson(markers);
  }

  private static void addAll(String json, Map<String, Long> markers) {
    if (!json.equals(NONE)) {
      Json.parse(json)
          .properties()
          .forEach(entry -> markers.merge(entry.getKey(), entry.getValue().asLong(), Math::max));
    }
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
