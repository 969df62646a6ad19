package dev.tarn.format.maintenance.relocate;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.Storage;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/** The folder that rewritten files wait in, and the list of all that is to be copied. */
final class Staging {
  private final Storage storage;
  private final PrefixChange change;
  private final String folder;
  private final Map<String, String> targetsBySource = new ConcurrentSkipListMap<>();

  Staging(Storage storage, PrefixChange change, String folder) {
    this.storage = storage;
    this.change = change;
    this.folder = folder;
  }

  String folder() {
    return folder;
  }

  /** Lists a file to be copied as it is, and returns its new path. */
  String copy(String path) {
    return copy(path, change.apply(path));
  }

  String copy(String source, String target) {
    targetsBySource.put(source, target);
    return target;
  }

  /**
   * Lists a rewritten form of a file to be copied in its place, and returns where to write that.
   */
  String replace(String path) {
    String staged = change.below(folder, path);
    if (storage.exists(staged)) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot stage a copy in %s: %s is there already. Give an empty folder."
              .formatted(folder, staged));
    }
    copy(staged, change.apply(path));
    return staged;
  }

  void leaveOut(String source) {
    targetsBySource.remove(source);
  }

  String toCsv() {
    return targetsBySource.entrySet().stream()
        .map(file -> quoted(file.getKey()) + "," + quoted(file.getValue()) + "\n")
        .collect(Collectors.joining());
  }

  private static String quoted(String field) {
    boolean plain = field.chars().noneMatch(c -> c == ',' || c == '"' || c == '\n' || c == '\r');
    return plain ? field : '"' + field.replace("\"", "\"\"") + '"';
  }
}
