package dev.tarn.foreign.delta.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.foreign.delta.DeltaLog;
import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.FileDifference;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Locations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Brings a table's Delta log up to its current snapshot, in one Delta commit. */
public final class DeltaPublisher {
  /** The tag on the published snapshot, which keeps every engine's cleanup from its files. */
  public static final String TAG = "delta-published";

  private final Table table;
  private final DeltaLog log;
  private final PublishedLog logFiles;
  private final PublishedLayout layout;
  private final Manifests manifests;
  private final @Nullable Snapshot head;

  private DeltaPublisher(Table table) {
    this.table = table;
    this.log = new DeltaLog(table.storage(), table.metadata().location());
    this.logFiles = new PublishedLog(table);
    this.layout = PublishedLayout.of(table);
    this.manifests = new Manifests(table.storage(), table.metadata());
    this.head = table.metadata().currentSnapshot().orElse(null);
  }

  /** Publishes the table as it is now, and returns the Delta version that shows it. */
  public static long publish(Catalog catalog, TableName name) {
    while (true) {
      Table known = catalog.load(name);
      long last = new PublishedLog(known).lastVersion();
      // Loaded after the listing, so that a slow publisher cannot put an older state on top.
      Table table = catalog.load(name);
      DeltaPublisher publisher = new DeltaPublisher(table);
      publisher.checkNoDeletes();
      List<JsonNode> actions = publisher.actionsAfter(last);
      if (actions.isEmpty() || publisher.write(last + 1, actions)) {
        publisher.tagHead(catalog);
        return actions.isEmpty() ? last : last + 1;
      }
    }
  }

  /** Fails if the next version of a published table could not be published. */
  static void check(Table next) {
    DeltaPublisher publisher = new DeltaPublisher(next);
    publisher.checkNoDeletes();
    Snapshot published = next.metadata().head(TAG).orElse(null);
    FileActions files = new FileActions(next, publisher.layout, 0, true);
    publisher.differenceFrom(published).gainedFiles().forEach(files::add);
  }

  /** Whether the table has delete files, which must be folded in before it is published. */
  public static boolean hasDeletes(Table table) {
    Manifests manifests = new Manifests(table.storage(), table.metadata());
    return table.metadata().currentSnapshot().stream()
        .flatMap(snapshot -> manifests.list(snapshot).stream())
        .anyMatch(each -> each.content() == ManifestFile.Content.DELETES && each.liveFiles() > 0);
  }

  private void checkNoDeletes() {
    if (hasDeletes(table)) {
      throw PublishedLayout.refusal(
          table, "that version has delete files, which CALL publish_delta folds in");
    }
  }

  /** The next commit's actions; none if the log is up to date. */
  private List<JsonNode> actionsAfter(long last) {
    JsonNode mark = last < 0 ? JsonNodeFactory.instance.missingNode() : markOf(last);
    TableActions declared = new TableActions(table.metadata(), layout);
    List<JsonNode> definition = List.of(declared.protocol(), declared.metadata());
    String digest = UUID.nameUUIDFromBytes(definition.toString().getBytes(UTF_8)).toString();
    boolean redefined = !digest.equals(mark.path("definition").asText());
    Optional<Snapshot> published =
        redefined ? Optional.empty() : table.metadata().snapshot(mark.path("snapshot").asLong());

    List<JsonNode> actions = new ArrayList<>(redefined ? definition : List.of());
    actions.addAll(fileActions(last, published.orElse(null)));
    if (!actions.isEmpty()) {
      actions.add(0, commitInfo(digest));
    }
    return actions;
  }

  /** Without a published snapshot to compare with, every file is listed afresh. */
  private List<JsonNode> fileActions(long last, @Nullable Snapshot published) {
    FileDifference difference = differenceFrom(published);
    Set<String> gone = new HashSet<>();
    if (published == null && last >= 0) {
      gone.addAll(log.at(last).paths());
    }
    difference.lostFiles().forEach(file -> gone.add(file.path()));
    Set<String> kept =
        difference.gainedFiles().stream()
            .map(file -> Locations.normalize(file.path()))
            .collect(Collectors.toSet());
    boolean isCompaction =
        published != null
            && head != null
            && head.operation().equals(Snapshot.REPLACE)
            && Long.valueOf(published.id()).equals(head.parentId());
    FileActions files = new FileActions(table, layout, System.currentTimeMillis(), !isCompaction);
    List<JsonNode> actions = new ArrayList<>();
    gone.stream()
        .filter(path -> !kept.contains(Locations.normalize(path)))
        .sorted()
        .forEach(path -> actions.add(files.remove(path)));
    difference.gainedFiles().forEach(file -> actions.add(files.add(file)));
    return actions;
  }

  private FileDifference differenceFrom(@Nullable Snapshot published) {
    FileDifference difference = FileDifference.between(manifests, published, head);
    for (ContentFile file : difference.gainedFiles()) {
      if (file.content() != FileContent.DATA || file.format() != FileFormat.PARQUET) {
        throw PublishedLayout.refusal(table, file.path() + " is not a Parquet data file");
      }
    }
    return difference;
  }

  private JsonNode markOf(long version) {
    JsonNode mark = logFiles.markOf(version);
    if (mark.isMissingNode() && !logFiles.isOurs()) {
      throw PublishedLayout.refusal(table, "its folder holds the log of another Delta table");
    }
    return mark;
  }

  private JsonNode commitInfo(String digest) {
    ObjectNode info =
        JsonNodeFactory.instance
            .objectNode()
            .put("timestamp", System.currentTimeMillis())
            .put("operation", "PUBLISH")
            .put("engineInfo", "Tarn");
    info.putObject("operationParameters");
    info.putObject(PublishedLog.MARK)
        .put("definition", digest)
        .put("snapshot", head == null ? -1 : head.id());
    return JsonNodeFactory.instance.objectNode().set("commitInfo", info);
  }

  private boolean write(long version, List<JsonNode> actions) {
    String lines = actions.stream().map(action -> action + "\n").collect(Collectors.joining());
    return table.storage().createIfAbsent(logFiles.fileOf(version), lines.getBytes(UTF_8));
  }

  private void tagHead(Catalog catalog) {
    Snapshot published = head;
    if (published != null) {
      new Committer(catalog).commit(table, attempt -> tagging(attempt.base(), published));
    }
  }

  /** The tag is not moved to a snapshot that another publisher has already left behind. */
  private static List<Change> tagging(TableMetadata base, Snapshot published) {
    Optional<Snapshot> tagged = base.head(TAG);
    boolean isBehind =
        !tagged.equals(Optional.of(published)) && base.snapshot(published.id()).isPresent();
    boolean overtaken = tagged.isPresent() && tagged.equals(base.currentSnapshot());
    // An age limit of its own, so that the table's limit for refs does not remove it.
    SnapshotRef tag =
        new SnapshotRef(published.id(), SnapshotRef.Kind.TAG, null, null, Long.MAX_VALUE);
    return isBehind && !overtaken ? List.of(new Change.SetRef(TAG, tag)) : List.of();
  }
}
