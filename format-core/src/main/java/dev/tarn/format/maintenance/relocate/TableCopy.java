package dev.tarn.format.maintenance.relocate;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.format.catalog.MetadataFiles;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.maintenance.cleanup.NamedFiles;
import dev.tarn.format.metadata.MetadataJson;
import dev.tarn.format.metadata.MetadataLogEntry;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.schema.Json;
import dev.tarn.format.storage.Locations;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table with all its snapshots, staged for copying to another place. The table
 * itself is not changed. The copy's metadata log starts empty.
 */
public final class TableCopy {
  private static final List<String> FOLDER_PROPERTIES =
      List.of(
          "write.data.path",
          "write.metadata.path",
          "write.object-storage.path",
          "write.folder-storage.path");

  private final Table table;
  private final PrefixChange change;
  private final Staging staging;
  private final MovedManifests manifests;

  private TableCopy(Table table, PrefixChange change, String stagingFolder) {
    this.table = table;
    this.change = change;
    this.staging = new Staging(table.storage(), change, stagingFolder);
    this.manifests = new MovedManifests(table, change, staging);
  }

  /**
   * Writes the copy's metadata.
   *
   * @param startVersion a metadata file whose data files were copied before
   * @param endVersion the metadata file to copy, if not the current one
   */
  public static TableCopy stage(
      Table current,
      PrefixChange change,
      @Nullable String startVersion,
      @Nullable String endVersion,
      @Nullable String stagingFolder) {
    Table start = startVersion == null ? null : version(current, startVersion);
    TableCopy copy =
        new TableCopy(
            endVersion == null ? current : version(current, endVersion),
            change,
            stagingFolder == null
                ? Locations.join(
                    current.metadata().metadataFolder(), "copy-table-staging-" + UUID.randomUUID())
                : Locations.absolute(stagingFolder));
    byte[] metadata = copy.movedMetadata();
    copy.manifests.stageAll();
    current.storage().write(copy.staging.replace(copy.plainMetadataFile()), metadata);
    if (start != null) {
      NamedFiles.stillThere(start).visitAll((path, kind) -> copy.staging.leaveOut(path));
    }
    return copy;
  }

  public String metadataFileName() {
    return Locations.fileName(plainMetadataFile());
  }

  public int manifestCount() {
    return manifests.manifestCount();
  }

  public int deleteFileCount() {
    return manifests.deleteFileCount();
  }

  /** Writes the CSV list of each file's source and target, and returns its path. */
  public String writeFileList() {
    String path = Locations.join(staging.folder(), "file-list");
    table.storage().write(path, staging.toCsv().getBytes(UTF_8));
    return path;
  }

  static String manifestListOf(Table table, Snapshot snapshot) {
    String path = snapshot.manifestList();
    if (path == null) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          "Cannot copy %s: snapshot %d is too old to have a manifest list. Expire it first."
              .formatted(table.name(), snapshot.id()));
    }
    return path;
  }

  private String plainMetadataFile() {
    return table
        .metadataFile()
        .replaceFirst("(\\.gz)?\\.metadata\\.json(\\.gz)?$", ".metadata.json");
  }

  private byte[] movedMetadata() {
    JsonNode root =
        Json.parse(new String(MetadataJson.toBytes(table.metadata().withoutMetadataLog()), UTF_8));
    edit(root, "location", change::apply);
    FOLDER_PROPERTIES.forEach(key -> edit(root.path("properties"), key, change::apply));
    root.path("snapshots").forEach(snapshot -> edit(snapshot, "manifest-list", change::apply));
    for (String key : List.of("statistics", "partition-statistics")) {
      root.path(key).forEach(file -> edit(file, "statistics-path", staging::copy));
    }
    return root.toString().getBytes(UTF_8);
  }

  private static void edit(JsonNode node, String key, UnaryOperator<String> newPath) {
    if (node instanceof ObjectNode object && object.hasNonNull(key)) {
      object.put(key, newPath.apply(object.get(key).asText()));
    }
  }

  private static Table version(Table table, String file) {
    String path =
        Stream.concat(
                Stream.of(table.metadataFile()),
                table.metadata().metadataLog().stream().map(MetadataLogEntry::metadataFile))
            .filter(each -> Locations.fileName(each).equals(Locations.fileName(file)))
            .findFirst()
            .orElseThrow(
                () ->
                    new TarnException(
                        ErrorCode.INVALID_ARGUMENT,
                        "%s has no metadata file '%s'. Its metadata_log_entries table lists them."
                            .formatted(table.name(), file)));
    return new Table(
        table.name(), MetadataFiles.read(table.storage(), path), path, table.storage());
  }
}
