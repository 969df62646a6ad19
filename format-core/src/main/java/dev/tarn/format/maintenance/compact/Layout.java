package dev.tarn.format.maintenance.compact;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.format.storage.Locations;
import java.io.Serializable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What rewritten files are to be like.
 *
 * <p>A file's name records its layout and the run that wrote it. A manifest has no field for a
 * z-order and snapshots expire, so this is how a later run knows which files to leave alone.
 */
public record Layout(int specId, long targetFileBytes, Clustering clustering)
    implements Serializable {
  private static final Pattern NAME = Pattern.compile("opt-(\\w+)-(\\d+)-(\\w+)-.*");

  /** The layout that the table's own settings ask for. */
  public static Layout of(TableMetadata table) {
    return new Layout(
        table.defaultSpecId(),
        WriteProperties.TARGET_FILE_SIZE_BYTES.from(table.properties()),
        Clustering.of(table.sortOrder()));
  }

  public Layout withTargetFileBytes(long bytes) {
    return new Layout(specId, bytes, clustering);
  }

  public Layout withClustering(Clustering other) {
    return new Layout(specId, targetFileBytes, other);
  }

  /** Below this size a file is worth merging with others. */
  public long smallFileBytes() {
    return (long) (targetFileBytes * 0.75);
  }

  /** Above this size a file is worth splitting. */
  public long largeFileBytes() {
    return (long) (targetFileBytes * 1.8);
  }

  /** How many files so many bytes make. Slightly large files are better than one tiny one more. */
  int fileCount(long bytes) {
    return (int) Math.max(1, Math.ceil((double) bytes / targetFileBytes - 0.1));
  }

  String fileNamePrefix(String runId) {
    return "opt-" + clustering.fingerprint() + "-" + targetFileBytes + "-" + runId + "-";
  }

  /** Whether a compaction put the file's rows in this layout's order. */
  boolean clustered(ContentFile file) {
    Matcher name = NAME.matcher(Locations.fileName(file.path()));
    return name.matches() && name.group(1).equals(clustering.fingerprint());
  }

  /** The run that wrote the file, if that aimed for this layout's size. */
  Optional<String> runThatSized(ContentFile file) {
    Matcher name = NAME.matcher(Locations.fileName(file.path()));
    return name.matches() && name.group(2).equals(Long.toString(targetFileBytes))
        ? Optional.of(name.group(3))
        : Optional.empty();
  }
}
