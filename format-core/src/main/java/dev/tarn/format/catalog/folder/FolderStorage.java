package dev.tarn.format.catalog.folder;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.ForwardingStorage;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Only reads, and takes a moved table's files from its new folder and nowhere else. Paths are
 * rebased only here, at the last moment, because delete files name data files by their old paths.
 */
final class FolderStorage extends ForwardingStorage {
  private static final long serialVersionUID = 1;

  private final Storage storage;
  private final String folder;
  private final boolean moved;

  /** Without scheme and host, which engines spell in several ways; the longest comes first. */
  private final List<String> roots;

  FolderStorage(Storage storage, String folder, Collection<String> formerFolders) {
    this.storage = storage;
    this.folder = folder;
    this.moved = formerFolders.stream().anyMatch(former -> !Locations.same(former, folder));
    this.roots =
        Stream.concat(Stream.of(folder), formerFolders.stream())
            .map(FolderStorage::bare)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList();
  }

  @Override
  protected <T> T forward(Access access, String path, Function<Storage, T> call) {
    if (access != Access.READ) {
      throw FolderCatalog.readOnly();
    }
    return call.apply(storage);
  }

  @Override
  protected String target(String path) {
    if (!moved) {
      return path;
    }
    String bare = bare(path);
    for (String root : roots) {
      if (Locations.isInside(root, bare)) {
        return Locations.join(folder, Locations.relativize(root, bare));
      }
    }
    throw new TarnException(
        ErrorCode.UNSUPPORTED,
        """
        The table in %s was moved or copied there, but its file %s lay outside its folder and did \
        not come along. Read the table through its catalog, or where it was.\
        """
            .formatted(folder, path));
  }

  private static String bare(String location) {
    return Locations.normalize("/" + Locations.path(location));
  }
}
