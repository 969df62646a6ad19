package dev.tarn.format.catalog.hadoop;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The folders of a hadoop catalog: one for each level of each name. */
final class Warehouse {
  private static final int MAX_CACHED_TABLES = 1000;

  private final Storage storage;
  private final String root;
  private final Cache<TableName, VersionFiles> versions =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_CACHED_TABLES)
          .softValues()
          .build();

  Warehouse(Storage storage, String root) {
    this.storage = storage;
    this.root = root;
  }

  /** A folder is found by its name alone, so a name that needs escaping cannot be held. */
  static boolean canHold(List<String> levels) {
    return levels.stream().allMatch(level -> TableFolders.safeName(level).equals(level));
  }

  static void checkStorable(List<String> levels) {
    if (!canHold(levels)) {
      throw CatalogErrors.invalidName(
          String.join(".", levels),
          "in a hadoop catalog it is a folder's name, so it cannot be empty or very long, start"
              + " with a dot, or hold any of / \\ : ? # % *");
    }
  }

  Storage storage() {
    return storage;
  }

  String folder(List<String> levels) {
    return TableFolders.below(root, levels);
  }

  VersionFiles versions(TableName name) {
    return versions.get(name, absent -> new VersionFiles(storage, folder(name.parts())));
  }

  boolean isLive(TableName name) {
    return canHold(name.parts()) && versions(name).latest().filter(Version::isLive).isPresent();
  }

  /** The folders directly in a namespace's, be they tables or namespaces. */
  Stream<TableName> children(List<String> namespace) {
    return storage.list(folder(namespace)).stream()
        .filter(FileInfo::isFolder)
        .map(FileInfo::name)
        .filter(name -> canHold(List.of(name)))
        .sorted()
        .map(name -> new TableName(namespace, name));
  }

  /** The folders at any depth that hold a live or dropped table. */
  List<TableName> tableFolders(List<String> namespace) {
    List<TableName> found = new ArrayList<>();
    boolean holdsPartitions = isDataFolder(namespace);
    for (TableName child : children(namespace).toList()) {
      if (holdsPartitions && child.name().contains("=")) {
        // Looking inside would go through all the table's files.
        continue;
      }
      if (versions(child).latest().isPresent()) {
        found.add(child);
      } else {
        found.addAll(tableFolders(child.parts()));
      }
    }
    return found;
  }

  private boolean isDataFolder(List<String> levels) {
    int last = levels.size() - 1;
    return last > 0
        && levels.get(last).equals("data")
        && versions(new TableName(levels.subList(0, last - 1), levels.get(last - 1)))
            .latest()
            .isPresent();
  }
}
