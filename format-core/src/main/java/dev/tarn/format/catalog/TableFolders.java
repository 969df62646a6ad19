package dev.tarn.format.catalog;

import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Turns names into folders that stay inside the warehouse and belong to one table. */
public final class TableFolders {
  /** Separators, and what Hadoop paths or other engines' URI parsers give a meaning. */
  private static final Pattern UNSAFE = Pattern.compile("^\\.|[/\\\\:?#%*\\p{Cntrl}]");

  /** At four bytes each, this leaves room for a suffix in the 255 bytes of a file name. */
  private static final int MAX_CODE_POINTS = 60;

  private static final int MAX_ASCII_LENGTH = 240;

  private TableFolders() {}

  /** The name itself if it is safe as a folder's, otherwise a safe likeness of it. */
  public static String safeName(String name) {
    String safe = UNSAFE.matcher(name.isEmpty() ? "_" : name).replaceAll("_");
    int limit = safe.chars().allMatch(c -> c < 128) ? MAX_ASCII_LENGTH : MAX_CODE_POINTS;
    return safe.codePointCount(0, safe.length()) <= limit
        ? safe
        : safe.substring(0, safe.offsetByCodePoints(0, limit));
  }

  /** The folder that is {@code levels} below {@code root}. */
  public static String below(String root, List<String> levels) {
    String folder = root;
    for (String level : levels) {
      folder = Locations.join(folder, safeName(level));
    }
    return folder;
  }

  /** A folder for a new table: named after it, with a suffix if other files are there. */
  public static String unused(Storage storage, String parent, String tableName) {
    String folder = below(parent, List.of(tableName));
    boolean taken = storage.exists(folder) && holdsFiles(storage, storage.info(folder));
    return taken ? folder + "-" + UUID.randomUUID().toString().substring(0, 8) : folder;
  }

  /** Removes the folders at and below {@code folder} that hold no file, and tells if all went. */
  public static boolean prune(Storage storage, String folder) {
    boolean empty = true;
    for (FileInfo child : storage.list(folder)) {
      empty &= child.isFolder() && prune(storage, child.path());
    }
    // Storage refuses to delete a folder with files in it, but not a link to one.
    if (empty) {
      storage.delete(folder);
    }
    return empty;
  }

  private static boolean holdsFiles(Storage storage, FileInfo entry) {
    return !entry.isFolder()
        || storage.list(entry.path()).stream().anyMatch(child -> holdsFiles(storage, child));
  }
}
