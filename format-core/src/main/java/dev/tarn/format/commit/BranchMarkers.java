package dev.tarn.format.commit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a branch's {@link WriteMarkers} in a table property, as of the snapshot that last
 * changed them. Another engine may expire every snapshot that lists them, but it keeps properties.
 */
record BranchMarkers(
    long snapshotId, long sequenceNumber, long timestampMillis, Map<String, Long> versions) {
  private static final String PREFIX = WriteMarkers.PROPERTY_PREFIX + "branch.";

  /** Lists the applications that a branch has lost, by a rollback or a replacement. */
  private static final String UNDONE = WriteMarkers.PROPERTY_PREFIX + "undone";

  /** The markers of a snapshot whose ancestors have all expired, and which lists none itself. */
  static Map<String, Long> inheritedBy(TableMetadata table, Snapshot oldest) {
    return table.refs().entrySet().stream()
        .flatMap(
            ref ->
                of(table, ref.getKey())
                    .filter(copy -> copy.leadsTo(oldest))
                    .filter(copy -> table.isAncestor(oldest.id(), ref.getValue().snapshotId()))
                    .stream())
        .max(
            Comparator.comparingLong(BranchMarkers::sequenceNumber)
                .thenComparingLong(BranchMarkers::timestampMillis))
        .map(BranchMarkers::versions)
        .orElse(Map.of());
  }

  /** The changes, followed by those that keep the copies true of the branches that they move. */
  static List<Change> following(TableMetadata base, List<Change> changes) {
    Map<Long, Snapshot> added = new HashMap<>();
    Map<String, Optional<Long>> heads = new TreeMap<>();
    for (Change change : changes) {
      if (change instanceof Change.AddSnapshot add) {
        added.put(add.snapshot().id(), add.snapshot());
      } else if (change instanceof Change.SetRef set && set.ref().isBranch()) {
        heads.put(set.name(), Optional.of(set.ref().snapshotId()));
      } else if (change instanceof Change.RemoveRef remove) {
        heads.put(remove.name(), Optional.empty());
      }
    }
    List<Change> all = new ArrayList<>(changes);
    heads.forEach(
        (branch, id) -> {
          Optional<Snapshot> made = id.map(added::get);
          Snapshot head = made.or(() -> id.flatMap(base::snapshot)).orElse(null);
          Map<String, Long> before = of(base, branch).map(BranchMarkers::versions).orElse(Map.of());
          Map<String, Long> now =
              made.map(snapshot -> WriteMarkers.listedBy(base, snapshot))
                  .orElseGet(() -> WriteMarkers.at(base, head));
          if (!now.equals(before) || (made.isEmpty() && !now.isEmpty())) {
            all.add(copying(branch, head, now));
          }
          if (head != null || branch.equals(SnapshotRef.MAIN)) {
            notingUndone(base, before, now).ifPresent(all::add);
          }
        });
    return all;
  }

  private static Change copying(String branch, @Nullable Snapshot head, Map<String, Long> markers) {
    if (head == null || markers.isEmpty()) {
      return new Change.RemoveProperties(List.of(PREFIX + branch));
    }
    String json =
        Json.toString(
            out -> {
              out.writeStartObject();
              out.writeNumberField("snapshot-id", head.id());
              out.writeNumberField("sequence-number", head.sequenceNumber());
              out.writeNumberField("timestamp-ms", head.timestampMillis());
              out.writeFieldName("versions");
              out.writeRawValue(WriteMarkers.toJson(markers));
              out.writeEndObject();
            });
    return new Change.SetProperties(Map.of(PREFIX + branch, json));
  }

  private static Optional<Change> notingUndone(
      TableMetadata base, Map<String, Long> before, Map<String, Long> now) {
    Map<String, Long> lost = new TreeMap<>(before);
    lost.keySet().removeAll(now.keySet());
    if (lost.isEmpty()) {
      return Optional.empty();
    }
    lost.putAll(WriteMarkers.fromJson(Json.parse(base.properties().getOrDefault(UNDONE, "{}"))));
    return Optional.of(new Change.SetProperties(Map.of(UNDONE, WriteMarkers.toJson(lost))));
  }

  private static Optional<BranchMarkers> of(TableMetadata table, String branch) {
    return Optional.ofNullable(table.properties().get(PREFIX + branch))
        .map(Json::parse)
        .map(BranchMarkers::fromJson);
  }

  private static BranchMarkers fromJson(JsonNode json) {
    return new BranchMarkers(
        Json.longValue(json, "snapshot-id"),
        Json.longValue(json, "sequence-number"),
        Json.longValue(json, "timestamp-ms"),
        WriteMarkers.fromJson(Json.required(json, "versions")));
  }

  /**
   * Whether a snapshot descends from this one, as far as can be told without those in between. It
   * may not, if another engine has rolled the branch back.
   */
  private boolean leadsTo(Snapshot snapshot) {
    if (snapshot.id() == snapshotId || Long.valueOf(snapshotId).equals(snapshot.parentId())) {
      return true;
    }
    // Version 1 does not number its commits.
    return sequenceNumber == 0
        ? snapshot.timestampMillis() > timestampMillis
        : snapshot.sequenceNumber() > sequenceNumber + 1;
  }
}
