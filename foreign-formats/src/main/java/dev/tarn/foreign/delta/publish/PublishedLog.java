package dev.tarn.foreign.delta.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.foreign.delta.DeltaLog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.schema.Json;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The files of the Delta log in a table's folder, if there is one. */
public record PublishedLog(Table table) {
  /** What each of our commits records about itself, to spare the next a replay of the log. */
  static final String MARK = "tarn";

  private static final String COMMIT_FILE = "\\d{20}\\.json";

  public String folder() {
    return Locations.join(table.metadata().location(), DeltaLog.FOLDER);
  }

  /** Whether it has the bounds and partition values of a file that the table no longer has. */
  public boolean recallsRemovedFiles() {
    if (!isOurs()) {
      return false;
    }
    Set<String> live =
        TableScan.of(
                table.storage(), table.metadata(), table.metadata().currentSnapshot().orElse(null))
            .plan()
            .tasks()
            .stream()
            .map(task -> FileActions.uriOf(table, task.file().path()))
            .collect(Collectors.toSet());
    return versions()
        .anyMatch(
            version ->
                actionsOf(version)
                    .filter(action -> action.has("add"))
                    .anyMatch(action -> !live.contains(action.path("add").path("path").asText())));
  }

  /** All of its files; none if it is another Delta table's. */
  List<String> ownFiles() {
    return isOurs()
        ? table.storage().listRecursively(folder()).stream().map(FileInfo::path).toList()
        : List.of();
  }

  long lastVersion() {
    return versions().max().orElse(-1);
  }

  /** A missing node if another writer made that version. */
  JsonNode markOf(long version) {
    return actionsOf(version)
        .findFirst()
        .orElseGet(() -> Json.parse("{}"))
        .path("commitInfo")
        .path(MARK);
  }

  boolean isOurs() {
    return versions().anyMatch(version -> version == 0) && !markOf(0).isMissingNode();
  }

  String fileOf(long version) {
    return Locations.join(folder(), String.format(Locale.ROOT, "%020d.json", version));
  }

  private LongStream versions() {
    return table.storage().list(folder()).stream()
        .map(FileInfo::name)
        .filter(name -> name.matches(COMMIT_FILE))
        .mapToLong(name -> Long.parseLong(name.substring(0, name.indexOf('.'))));
  }

  private Stream<JsonNode> actionsOf(long version) {
    return new String(table.storage().read(fileOf(version)), UTF_8).lines().map(Json::parse);
  }
}
