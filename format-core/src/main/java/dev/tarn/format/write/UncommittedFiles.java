package dev.tarn.format.write;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.storage.Storage;
import java.util.Collection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cleans up after a write that failed. A file that stays is only an orphan, so nothing throws. */
public final class UncommittedFiles {
  private static final Logger LOG = LoggerFactory.getLogger(UncommittedFiles.class);

  private UncommittedFiles() {}

  /** Deletes files that certainly no commit names. */
  public static void delete(Storage storage, Collection<ContentFile> files) {
    files.forEach(file -> delete(storage, file.path()));
  }

  public static void delete(Storage storage, String path) {
    // A killed task is interrupted, which would fail each request to storage at once.
    boolean interrupted = Thread.interrupted();
    try {
      storage.delete(path);
    } catch (TarnException e) {
      LOG.warn("Could not delete {}, which a failed write left behind", path, e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
