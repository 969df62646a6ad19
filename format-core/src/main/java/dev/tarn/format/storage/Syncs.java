package dev.tarn.format.storage;

import static java.nio.file.StandardOpenOption.READ;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The steps that make a local file survive a crash. Besides its content, that takes its name and
 * the name of each folder above it, and a name is on disk once the folder that holds it is synced.
 *
 * <p>A folder that is there proves nothing: its maker may have yet to sync, or may have failed. So
 * every writer sees to the whole path, and skips only what it has synced itself and finds
 * unchanged.
 */
final class Syncs {
  private static final int MAX_REMEMBERED_FOLDERS = 10_000;

  /** For this long a further change may get the same time, since the kernel's clock is coarse. */
  private static final long TICK_MILLIS = 20;

  /** The same on a file system whose times are whole seconds. */
  private static final long LONG_TICK_MILLIS = 2000;

  /** Folders that were synced along with those above them, and when they had last changed. */
  private static final Cache<Path, Long> SYNCED =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED_FOLDERS).build();

  private Syncs() {}

  static Runnable ofContent(Path file) {
    return new Sync(file);
  }

  /** The steps for a new name in {@code folder}. They may run in any order. */
  static List<Runnable> ofNameIn(Path folder) {
    Path parent = folder.getParent();
    return parent == null || isSynced(parent)
        ? List.of(new Sync(folder))
        : List.of(new Sync(folder), new SyncUpwards(parent));
  }

  private static boolean isSynced(Path folder) {
    Long changedMillis = SYNCED.getIfPresent(folder);
    return changedMillis != null && changedMillis == folder.toFile().lastModified();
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

  private record SyncUpwards(Path folder) implements Runnable {
    @Override
    public void run() {
      if (isSynced(folder)) {
        return;
      }
      long nowMillis = System.currentTimeMillis();
      long changedMillis = folder.toFile().lastModified();
      // No writer can have made a name in a folder that is closed to us, nor that of a mount.
      if (Files.isReadable(folder) && Files.isWritable(folder)) {
        new Sync(folder).run();
        Path parent = folder.getParent();
        if (parent != null && deviceOf(parent).equals(deviceOf(folder))) {
          new SyncUpwards(parent).run();
        }
      }
      long tickMillis = changedMillis % 1000 == 0 ? LONG_TICK_MILLIS : TICK_MILLIS;
      if (Math.abs(nowMillis - changedMillis) > tickMillis) {
        SYNCED.put(folder, changedMillis);
      }
    }

    private static Object deviceOf(Path folder) {
      try {
        return Files.getAttribute(folder, "unix:dev");
      } catch (IOException e) {
        throw StorageErrors.failed("write", folder.toString(), e);
      }
    }
  }
}
