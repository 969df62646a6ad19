package dev.tarn.format.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The JVM's flight recorder tells which files and folders were synced. */
class SyncsTest {
  private static final byte[] CONTENT = {1};

  private final Storage storage = Storage.local();
  @TempDir private Path table;
  @TempDir private Path recordings;

  @BeforeEach
  void writeToATableThatHasBeenAtRest() throws IOException {
    Files.createDirectories(table.resolve("data/day=1"));
    Files.createDirectories(table.resolve("data/day=2"));
    for (Path folder : List.of(table, table.resolve("data"))) {
      Files.setLastModifiedTime(folder, FileTime.fromMillis(0));
    }
    storage.write(path("data/day=1/first"), CONTENT);
  }

  @Test
  void aFileInAnOldFolderSyncsOnlyItselfAndThat() throws IOException {
    assertThat(syncedBy(() -> storage.write(path("data/day=2/a"), CONTENT)))
        .containsExactlyInAnyOrder("data/day=2/a", "data/day=2");
    assertThat(syncedBy(() -> writeAndSync("data/day=2/b")))
        .containsExactlyInAnyOrder("data/day=2/b", "data/day=2");
  }

  @Test
  void syncsTheFoldersThatAnotherWriterMadeAndHasNotSynced() throws IOException {
    storage.writeUnsynced(path("data/day=3/hour=1/theirs"), CONTENT);
    assertThat(syncedBy(() -> storage.write(path("data/day=3/hour=1/ours"), CONTENT)))
        .contains("data/day=3/hour=1", "data/day=3", "data");

    Files.createDirectories(table.resolve("data/day=4"));
    assertThat(syncedBy(() -> writeAndSync("data/day=4/ours"))).contains("data/day=4", "data");

    Files.createDirectories(table.resolve("metadata"));
    assertThat(syncedBy(() -> storage.createIfAbsent(path("metadata/v1"), CONTENT)))
        .contains("metadata", "");
  }

  @Test
  void syncsAFolderAgainThatWasRemovedAndMadeAnew() throws IOException {
    Files.delete(table.resolve("data/day=1/first"));
    Files.delete(table.resolve("data/day=1"));
    Files.createDirectory(table.resolve("data/day=1"));

    assertThat(syncedBy(() -> storage.write(path("data/day=1/next"), CONTENT))).contains("data");
  }

  private void writeAndSync(String file) {
    storage.writeUnsynced(path(file), CONTENT).forEach(Runnable::run);
  }

  private String path(String relative) {
    return table.resolve(relative).toString();
  }

  private List<String> syncedBy(Runnable write) throws IOException {
    Path events = Files.createTempFile(recordings, "syncs", ".jfr");
    try (Recording recording = new Recording()) {
      recording.enable("jdk.FileForce").withThreshold(Duration.ZERO);
      recording.start();
      write.run();
      recording.dump(events);
    }
    return RecordingFile.readAllEvents(events).stream()
        .filter(event -> event.getEventType().getName().equals("jdk.FileForce"))
        .flatMap(event -> Stream.ofNullable(event.getString("path")))
        .map(Path::of)
        .filter(synced -> synced.startsWith(table))
        .map(synced -> table.relativize(synced).toString())
        .toList();
  }
}
