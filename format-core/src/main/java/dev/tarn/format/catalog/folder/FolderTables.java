package dev.tarn.format.catalog.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.catalog.MetadataFiles;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.hadoop.Tombstone;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Opens a table for reading with no catalog. */
public final class FolderTables {
  private static final String METADATA = "metadata";
  private static final Pattern METADATA_FILE = Pattern.compile("[^.].*\\.metadata\\.json(\\.gz)?");

  private FolderTables() {}

  /**
   * Opens the newest version in a table's folder, or the version in one of its metadata files. If
   * the table was written somewhere else, all its files are read from this folder.
   */
  public static Table open(Storage storage, String folderOrFile) {
    String location = Locations.absolute(folderOrFile);
    boolean isFile = isMetadataFile(location);
    String folder = isFile ? Locations.parent(Locations.parent(location)) : location;
    String file = isFile ? location : currentFile(storage, folder);
    byte[] content = storage.read(file);
    if (Tombstone.parse(content).isPresent()) {
      throw noTable(folder, "the one that was there has been dropped; UNDROP TABLE brings it back");
    }
    TableMetadata metadata = MetadataJson.read(content, file);
    Set<String> origins = isInMetadataFolder(file) ? origins(metadata) : Set.of();
    return new Table(
        TableName.of(location), metadata, file, new FolderStorage(storage, folder, origins));
  }

  /** Where the table was written. Its location field is not always what its paths start with. */
  private static Set<String> origins(TableMetadata metadata) {
    Set<String> origins = new LinkedHashSet<>(List.of(metadata.location()));
    for (Snapshot snapshot : metadata.snapshots()) {
      String list = snapshot.manifestList();
      for (String file : list == null ? snapshot.manifests() : List.of(list)) {
        if (isInMetadataFolder(file)) {
          origins.add(Locations.parent(Locations.parent(file)));
        }
      }
    }
    return origins;
  }

  private static String currentFile(Storage storage, String folder) {
    List<FileInfo> entries = storage.list(Locations.join(folder, METADATA));
    List<String> files =
        entries.stream()
            .map(FileInfo::path)
            .filter(FolderTables::isMetadataFile)
            .sorted(Comparator.comparingLong(MetadataFiles::versionOf))
            .toList();
    if (files.isEmpty()) {
      throw noTable(folder, "it has no metadata/*.metadata.json. Give the table's own folder");
    }
    return entries.stream()
        .filter(entry -> entry.name().equals("version-hint.text"))
        .findFirst()
        .flatMap(hint -> hinted(new String(storage.read(hint.path()), UTF_8).strip(), files))
        .orElseGet(() -> newest(storage, files));
  }

  /** A hint holds a number or a file's name. A number may lag behind the last few commits. */
  private static Optional<String> hinted(String hint, List<String> files) {
    if (!hint.matches("\\d{1,18}")) {
      return files.stream()
          .filter(
              file -> !hint.isEmpty() && (Locations.fileName(file) + ".").startsWith(hint + "."))
          .findFirst();
    }
    Optional<String> found = Optional.empty();
    long wanted = Long.parseLong(hint);
    for (String file : files) {
      if (Locations.fileName(file).startsWith("v") && MetadataFiles.versionOf(file) == wanted) {
        found = Optional.of(file);
        wanted++;
      }
    }
    return found;
  }

  /** Numbers decide, unless they repeat, as they do where a dropped table had the same folder. */
  private static String newest(Storage storage, List<String> files) {
    if (files.stream().map(MetadataFiles::versionOf).distinct().count() == files.size()) {
      return files.get(files.size() - 1);
    }
    String newest = files.get(0);
    long newestMillis = Long.MIN_VALUE;
    for (String file : files) {
      byte[] content = storage.read(file);
      if (content.length > 0 && Tombstone.parse(content).isEmpty()) {
        long updatedMillis = MetadataJson.read(content, file).lastUpdatedMillis();
        if (updatedMillis >= newestMillis) {
          newest = file;
          newestMillis = updatedMillis;
        }
      }
    }
    return newest;
  }

  private static boolean isMetadataFile(String path) {
    return METADATA_FILE.matcher(Locations.fileName(path)).matches();
  }

  private static boolean isInMetadataFolder(String file) {
    return Locations.fileName(Locations.parent(file)).equals(METADATA);
  }

  private static TarnException noTable(String folder, String reason) {
    return new TarnException(
        ErrorCode.TABLE_NOT_FOUND, "There is no table in %s: %s.".formatted(folder, reason));
  }
}
