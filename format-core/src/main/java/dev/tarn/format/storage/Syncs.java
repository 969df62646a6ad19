package dev.tarn.format.storage;

import static java.nio.file.StandardOpenOption.READ;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * The steps that make a local file survive a crash. Besides its content, that takes its name and
 * the name of each folder above it, and a name is on disk once the folder that holds it is synced.
 *
 * <p>A folder that is there proves nothing: its maker may have yet to sync, or may have failed. So
 * every writer sees to the whole path, and skips only what it has synced itself and finds unchanged.
 */
final class Syncs {
  private static final int MAX_REMEMBERED_FOLDERS = 10_000;

  /** For this long a further change may get the same time, since the kernel's clock is coarse. */
  private static final Duration TICK = Duration.ofMillis(20);

  private static final Duration TICK_IN_WHOLE_SECONDS = Duration.ofSeconds(2);

  /** Folders that were synced along with those above them, and when they had last changed. */
  private static final Cache<Path, Instant> SYNCED =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED_FOLDERS).build();

  private Syncs() {}

  static Runnable ofContent(Path file) {
    return new Sync(file);
  }

  /** The steps for a new name in {@code folder}. They may run in any order. */
  static List<Runnable> ofNameIn(Path folder) {
    Path parent = folder.getParent();
    return parent == null
        ? List.of(new Sync(folder))
        : List.of(new Sync(folder), new SyncIfChanged(parent));
  }

  private record Sync(Path fileOrFolder) implements Runnable {
    @Override
    public void run() {
      try (FileChannel channel = FileChannel.open(fileOrFolder, READ)) {
        channel.force(true);
      } catch (IOException e) {
        throw StorageErrors.failed("write", fileOrFolder.toString(), e);
      }
    }
  }

  private record SyncIfChanged(Path folder) implements Runnable {
    @Override
    public void run() {
      try {
        Instant now = Instant.now();
        Instant changed = Files.getLastModifiedTime(folder).toInstant();
        if (!changed.equals(SYNCED.getIfPresent(folder))) {
          syncWithThoseAbove();
          Duration tick = changed.getNano() == 0 ? TICK_IN_WHOLE_SECONDS : TICK;
          if (Duration.between(changed, now).abs().compareTo(tick) > 0) {
            SYNCED.put(folder, changed);
          }
        }
      } catch (IOException e) {
        throw StorageErrors.failed("write", folder.toString(), e);
      }
    }

    /** Stops where no writer can have made the name: in a folder closed to us, or at a mount. */
    private void syncWithThoseAbove() throws IOException {
      if (Files.isReadable(folder) && Files.isWritable(folder)) {
        new Sync(folder).run();
        Path parent = folder.getParent();
        if (parent != null && deviceOf(parent).equals(deviceOf(folder))) {
          new SyncIfChanged(parent).run();
        }
      }
    }

    private static Object deviceOf(Path folder) throws IOException {
      return Files.getAttribute(folder, "unix:dev");
    }
  }
}
