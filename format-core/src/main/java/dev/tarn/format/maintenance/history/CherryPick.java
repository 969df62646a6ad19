package dev.tarn.format.maintenance.history;

import static java.util.stream.Collectors.toSet;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.commit.SnapshotSummary;
import dev.tarn.format.commit.TableFiles;
import dev.tarn.format.commit.WriteMarkers;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.FileDifference;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies one snapshot's changes to main: by moving main to it if main is its parent, and otherwise
 * as a new snapshot, which is sound only for changes that did not depend on the rows they saw.
 */
public record CherryPick(long snapshotId) implements Operation {
  private static final String SOURCE_SNAPSHOT_ID = "source-snapshot-id";
  private static final String PUBLISHED_WAP_ID = "published-wap-id";
  private static final String ON_MAIN = "its changes are on main already";

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    TableMetadata base = attempt.base();
    Snapshot source = Refs.require(attempt.table(), new AsOf.Id(snapshotId));
    if (isOnMain(base, source)) {
      throw refused(attempt, ON_MAIN);
    }
    Snapshot head = base.currentSnapshot().orElse(null);
    if (Objects.equals(source.parentId(), head == null ? null : head.id())) {
      return Refs.moveMain(base, source);
    }
    checkIsNoRepeat(attempt, source, head);
    List<ContentFile> added = filesAddedBy(attempt, source);
    // Expiry may have cut the line that led from main back to the source.
    if (!new TableFiles(attempt.table(), head).find(added).isEmpty()) {
      throw refused(attempt, ON_MAIN);
    }
    FileChange.Builder change =
        source.operation().equals(Snapshot.APPEND)
                && !source.summary().containsKey(SnapshotSummary.DEPENDS_ON_ROWS)
            ? FileChange.builder(FileChange.Intent.APPEND)
            : replacementOfPartitions(attempt, source, added, head);
    change.add(added).summary(origin(base, source)).evenIfEmpty();
    return Refs.needing(source, change.build()).changesFrom(attempt);
  }

  /** Whether main descends from the snapshot, or from a cherry-pick of it. */
  static boolean isOnMain(TableMetadata table, Snapshot snapshot) {
    String id = Long.toString(snapshot.id());
    return Refs.ancestorsOfMain(table)
        .anyMatch(
            ancestor ->
                ancestor.id() == snapshot.id()
                    || id.equals(ancestor.summary().get(SOURCE_SNAPSHOT_ID)));
  }

  private void checkIsNoRepeat(Attempt attempt, Snapshot source, @Nullable Snapshot head) {
    TableMetadata table = attempt.base();
    // Without the parent, the source's own markers cannot be told from inherited ones.
    if (source.parentId() == null || table.parentOf(source).isPresent()) {
      Map<String, Long> onMain = WriteMarkers.at(table, head);
      if (WriteMarkers.setBy(table, source).entrySet().stream()
          .anyMatch(onMain.entrySet()::contains)) {
        throw refused(attempt, "main already has a write with its txnAppId and txnVersion");
      }
    }
  }

  private FileChange.Builder replacementOfPartitions(
      Attempt attempt, Snapshot source, List<ContentFile> added, @Nullable Snapshot head) {
    if (!Boolean.parseBoolean(source.summary().get(SnapshotSummary.REPLACE_PARTITIONS))
        || added.stream().anyMatch(file -> file.content() != FileContent.DATA)) {
      throw refused(
          attempt,
          "main has moved since it was made, and only an append or a dynamic overwrite can be"
              + " applied to other rows than it saw. Run its statement again");
    }
    Snapshot parent = attempt.base().parentOf(source).orElse(null);
    if (parent == null && source.parentId() != null) {
      throw refused(attempt, "the snapshot before it has expired. Run its statement again");
    }
    Set<List<Object>> replaced = added.stream().map(CherryPick::partitionOf).collect(toSet());
    Set<Integer> specs = added.stream().map(ContentFile::specId).collect(toSet());
    Manifests manifests = new Manifests(attempt.storage(), attempt.base());
    // The rows that it kept from such files are among its own, in partitions that it did not
    // replace.
    if (FileDifference.between(manifests, parent, source)
            .allFiles()
            .map(ContentFile::specId)
            .distinct()
            .count()
        > 1) {
      throw refused(
          attempt,
          "main has moved since it was made, and it overwrote rows of an earlier partitioning. Run"
              + " its statement again");
    }
    if (FileDifference.between(manifests, parent, head)
        .allFiles()
        .anyMatch(file -> replaced.contains(partitionOf(file)) || !specs.contains(file.specId()))) {
      throw refused(
          attempt, "a partition that it overwrites has changed since. Run its statement again");
    }
    return FileChange.builder(FileChange.Intent.REPLACE_PARTITIONS);
  }

  private static List<Object> partitionOf(ContentFile file) {
    return List.of(file.specId(), file.partition());
  }

  private static List<ContentFile> filesAddedBy(Attempt attempt, Snapshot snapshot) {
    Manifests reader = new Manifests(attempt.storage(), attempt.base());
    return reader
        .liveEntries(
            reader.list(snapshot).stream()
                .filter(manifest -> manifest.addedSnapshotId() == snapshot.id())
                .toList())
        .stream()
        .filter(entry -> entry.status() == ManifestEntry.Status.ADDED)
        .filter(entry -> entry.snapshotId() == snapshot.id())
        .map(entry -> entry.file().toBuilder().firstRowId(null).build())
        .toList();
  }

  private static Map<String, String> origin(TableMetadata table, Snapshot source) {
    Map<String, String> summary = new LinkedHashMap<>();
    summary.put(SOURCE_SNAPSHOT_ID, Long.toString(source.id()));
    summary.put(WriteMarkers.KEY, WriteMarkers.toJson(WriteMarkers.setBy(table, source)));
    String wapId = source.summary().get(SnapshotSummary.WAP_ID);
    if (wapId != null) {
      summary.put(PUBLISHED_WAP_ID, wapId);
    }
    return summary;
  }

  private TarnException refused(Attempt attempt, String reason) {
    return HistoryErrors.invalid(
        "Cannot cherry-pick snapshot %d of %s: %s.".formatted(snapshotId, attempt.name(), reason));
  }
}
