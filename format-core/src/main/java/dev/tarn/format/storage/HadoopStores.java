package dev.tarn.format.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The open file systems of this JVM. Hadoop's own cache ignores settings, so it would hand one
 * catalog the endpoint and credentials of another.
 */
final class HadoopStores {
  private static final Map<Key, FileStore> OPEN = new ConcurrentHashMap<>();

  private HadoopStores() {}

  private record Key(
      HadoopSettings settings, String scheme, String authority, UserGroupInformation user) {}

  static FileStore of(HadoopSettings settings, String path) throws IOException {
    Key key =
        new Key(
            settings,
            Locations.scheme(path),
            Locations.authority(path),
            UserGroupInformation.getCurrentUser());
    try {
      return OPEN.computeIfAbsent(key, absent -> open(settings.toConfiguration(), path));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static FileStore open(Configuration configuration, String path) {
    URI uri = new Path(path).toUri();
    try {
      return new HadoopStore(FileSystem.newInstance(uri, configuration));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (RuntimeException e) {
      throw e.getCause() instanceof ClassNotFoundException
          ? StorageErrors.missingConnector(path, e)
          : e;
    }
  }
}
