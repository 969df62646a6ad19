package dev.tarn.format.commit;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Long lists of {@link WriteMarkers}, each kept once in a table property that many snapshots name.
 *
 * <p>A marker can never be dropped, and a job with a new id or checkpoint for each run leaves one
 * each time. So a snapshot with many lists only those that are newer than a shared list.
 */
final class SharedMarkers {
  /** The summary's key for the list's name, which is the id of the first snapshot to use it. */
  private static final String NAME = WriteMarkers.PROPERTY_PREFIX + "shared";

  private static final String PREFIX = NAME + ".";
  private static final int FEW = 16;

  private SharedMarkers() {}

  /** The markers of the list that a snapshot names, if it names one. */
  static Map<String, Long> of(TableMetadata table, Snapshot snapshot) {
    return propertyOf(snapshot)
        .map(table.properties()::get)
        .map(Json::parse)
        .map(WriteMarkers::fromJson)
        .orElse(Map.of());
  }

  /** The changes with their snapshots' long lists shared, and with unused lists removed. */
  static List<Change> sharing(TableMetadata base, List<Change> changes) {
    List<Change> all = new ArrayList<>();
    for (Change change : changes) {
      all.addAll(
          change instanceof Change.AddSnapshot add
              ? adding(base, add.snapshot())
              : List.of(change));
    }
    // Expiry by another engine leaves lists behind, so look also whenever one is added.
    if (all.size() > changes.size()
        || changes.stream().anyMatch(Change.RemoveSnapshots.class::isInstance)) {
      List<String> unused = unusedAfter(base, all);
      if (!unused.isEmpty()) {
        all.add(new Change.RemoveProperties(unused));
      }
    }
    return all;
  }

  private static List<Change> adding(TableMetadata base, Snapshot snapshot) {
    Map<String, Long> markers = WriteMarkers.listedBy(base, snapshot);
    if (markers.size() <= FEW) {
      return List.of(new Change.AddSnapshot(snapshot));
    }
    Snapshot previous = base.parentOf(snapshot).or(base::currentSnapshot).orElse(snapshot);
    Map<String, Long> shared = of(base, previous);
    Map<String, Long> newer = new TreeMap<>(markers);
    shared.forEach(newer::remove);
    // At the square root, summaries and shared lists take least room together.
    if (newer.size() <= Math.max(FEW, Math.sqrt(markers.size())) && areAllIn(markers, shared)) {
      return List.of(naming(previous.summary().getOrDefault(NAME, ""), newer, snapshot));
    }
    String name = Long.toString(snapshot.id());
    return List.of(
        naming(name, Map.of(), snapshot),
        new Change.SetProperties(Map.of(PREFIX + name, WriteMarkers.toJson(markers))));
  }

  /** A restore takes markers back, and a list from after that point would bring them again. */
  private static boolean areAllIn(Map<String, Long> markers, Map<String, Long> shared) {
    return shared.entrySet().stream()
        .allMatch(old -> markers.getOrDefault(old.getKey(), -1L) >= old.getValue());
  }

  private static Change naming(String name, Map<String, Long> newer, Snapshot snapshot) {
    return new Change.AddSnapshot(
        snapshot.annotated(
            new TreeMap<>(Map.of(NAME, name, WriteMarkers.KEY, WriteMarkers.toJson(newer)))));
  }

  private static List<String> unusedAfter(TableMetadata base, List<Change> changes) {
    Set<String> lists = new HashSet<>(base.properties().keySet());
    lists.removeIf(key -> !key.startsWith(PREFIX));
    if (!lists.isEmpty()) {
      base.apply(changes).snapshots().forEach(kept -> propertyOf(kept).ifPresent(lists::remove));
    }
    return lists.stream().sorted().toList();
  }

  private static Optional<String> propertyOf(Snapshot snapshot) {
    return Optional.ofNullable(snapshot.summary().get(NAME)).map(name -> PREFIX + name);
  }
}
