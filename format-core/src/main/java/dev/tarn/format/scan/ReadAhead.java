package dev.tarn.format.scan;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.storage.Locations;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Fetches the small remote files of a list of tasks several at a time, since each takes a round
 * trip and little else. It starts with one and doubles, so that a reader that stops early wastes
 * little.
 */
final class ReadAhead {
  private static final long MAX_FILE_BYTES = 2 << 20;
  private static final int MAX_FILES = 16;

  private final List<ScanTask> tasks;
  private final Function<ContentFile, byte[]> fetch;
  private final Deque<Optional<byte[]>> fetched = new ArrayDeque<>();
  private int next;

  ReadAhead(List<ScanTask> tasks, Function<ContentFile, byte[]> fetch) {
    this.tasks = tasks;
    this.fetch = fetch;
  }

  /** The whole file of the next task, unless that is to be read from storage as usual. */
  Optional<byte[]> next() {
    if (fetched.isEmpty() && suits(tasks.get(next).file())) {
      int end = Math.min(tasks.size(), next + Math.min(MAX_FILES, next + 1));
      fetched.addAll(Parallel.map(tasks.subList(next, end), task -> fetchIfSmall(task.file())));
    }
    next++;
    return fetched.isEmpty() ? Optional.empty() : fetched.remove();
  }

  private Optional<byte[]> fetchIfSmall(ContentFile file) {
    try {
      return suits(file) ? Optional.of(fetch.apply(file)) : Optional.empty();
    } catch (TarnException e) {
      // The usual way of reading deals with the failure, if the file's turn ever comes.
      return Optional.empty();
    }
  }

  private static boolean suits(ContentFile file) {
    return file.format() == FileFormat.PARQUET
        && file.sizeBytes() <= MAX_FILE_BYTES
        && !Locations.isLocal(file.path());
  }
}
