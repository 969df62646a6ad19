package dev.tarn.foreign.delta.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tarn.foreign.delta.DeltaLog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.schema.Json;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The files of the Delta log in a table's folder, if there is one. */
record PublishedLog(DeltaLog log) {
  private static final String LAST_CHECKPOINT = "_last_checkpoint";

  /** Holds the version before which all were erased, which frees their file names. */
  private static final String ERASED_BEFORE = "_tarn_erased_before";

  private static final Pattern OF_A_VERSION = Pattern.compile("\\d{20}\\..*");

  static PublishedLog of(Table table) {
    return new PublishedLog(new DeltaLog(table.storage(), table.metadata().location()));
  }

  /** -1 if there is no log. */
  long lastVersion() {
    return log.lastVersion().orElse(-1);
  }

  long firstVersion() {
    return log.versions().min().orElse(-1);
  }

  /** Empty if another writer made that version. */
  Optional<Mark> markOf(long version) {
    return new String(log.storage().read(log.commitFile(version)), UTF_8)
        .lines()
        .findFirst()
        .map(Json::parse)
        .flatMap(Mark::in);
  }

  boolean isOurs() {
    long first = firstVersion();
    return first >= 0 && markOf(first).isPresent();
  }

  /** All of its files; none if it is another Delta table's. */
  List<String> ownFiles() {
    return isOurs()
        ? log.storage().listRecursively(log.folder()).stream().map(FileInfo::path).toList()
        : List.of();
  }

  /** False if the version is taken, or was before {@link #eraseBefore} freed it. */
  boolean commit(long version, List<JsonNode> actions) {
    String lines = actions.stream().map(action -> action + "\n").collect(Collectors.joining());
    return log.storage().createIfAbsent(log.commitFile(version), lines.getBytes(UTF_8))
        && keep(version);
  }

  /** Stores a version's whole state, which has so many actions, and points readers to it. */
  void checkpoint(long version, byte[] parquet, long actionCount) {
    String file = log.commitFile(version).replaceFirst("json$", "checkpoint.parquet");
    log.storage().createIfAbsent(file, parquet);
    if (keep(version)) {
      JsonNode hint =
          JsonNodeFactory.instance.objectNode().put("version", version).put("size", actionCount);
      log.storage().overwrite(fileNamed(LAST_CHECKPOINT), hint.toString().getBytes(UTF_8));
    }
  }

  /** Deletes what comes before a version that has a checkpoint, and keeps it from coming back. */
  void eraseBefore(long version) {
    if (erasedBefore() < version) {
      log.storage().overwrite(fileNamed(ERASED_BEFORE), Long.toString(version).getBytes(UTF_8));
    }
    deleteBefore(version);
  }

  /** Deletes a file just written, and returns false, if an erasure had passed its version. */
  private boolean keep(long version) {
    long first = erasedBefore();
    if (version < first) {
      deleteBefore(first);
    }
    return version >= first;
  }

  /** A crash may leave the file empty. */
  private long erasedBefore() {
    return log.storage()
        .readIfPresent(fileNamed(ERASED_BEFORE))
        .map(bytes -> new String(bytes, UTF_8))
        .filter(text -> !text.isEmpty())
        .map(Long::valueOf)
        .orElse(0L);
  }

  private String fileNamed(String name) {
    return Locations.join(log.folder(), name);
  }

  /** Oldest first, so that the commits that are left have no gap. */
  private void deleteBefore(long version) {
    String kept = Locations.fileName(log.commitFile(version)).replaceFirst("json$", "");
    log.storage().list(log.folder()).stream()
        .filter(file -> OF_A_VERSION.matcher(file.name()).matches())
        .filter(file -> file.name().compareTo(kept) < 0)
        .map(FileInfo::path)
        .sorted()
        .forEach(log.storage()::delete);
  }
}
