package dev.tarn.format.scan;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.FileFilter;
import dev.tarn.format.manifest.ManifestEntry;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.MetadataColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the delete files and deletion vectors that apply to a data file. Thread-safe. */
public final class DeleteIndex {
  private static final Term DATA_PATH = Term.of(MetadataColumns.DELETE_FILE_PATH);

  private record Partition(int specId, PartitionTuple tuple) {}

  /** {@code file} is {@code entry}'s without statistics, and is shared by every task. */
  private record Delete(ManifestEntry entry, ContentFile file) {}

  private final TableMetadata table;
  private final Map<String, List<Delete>> byDataFile = new HashMap<>();
  private final Map<Partition, List<Delete>> byPartition = new HashMap<>();
  private final List<Delete> global = new ArrayList<>();
  private final Map<Integer, Term> keyColumns = new HashMap<>();

  /** Indexes live delete entries. Their statistics, if they have any, narrow what they apply to. */
  public DeleteIndex(TableMetadata table, List<ManifestEntry> deletes) {
    this.table = table;
    deletes.forEach(this::add);
  }

  /** Indexes the delete manifests among {@code list}, as far as they can matter to a filter. */
  public static DeleteIndex load(
      Manifests manifests, TableMetadata table, List<ManifestFile> list, FileFilter filter) {
    List<ManifestFile> relevant =
        list.stream()
            .filter(manifest -> manifest.content() == ManifestFile.Content.DELETES)
            .filter(each -> each.liveFiles() > 0 && filter.residual(each) != Constant.FALSE)
            .toList();
    Set<Integer> pathColumn = Set.of(DATA_PATH.fieldId());
    List<ManifestEntry> deletes = new ArrayList<>();
    for (List<ManifestEntry> entries :
        Parallel.map(
            relevant,
            manifests.threadsFor(relevant),
            manifest -> read(manifests, manifest, pathColumn))) {
      entries.stream()
          .filter(entry -> filter.partitionResidual(entry.file()) != Constant.FALSE)
          .forEach(deletes::add);
    }
    return new DeleteIndex(table, deletes);
  }

  private static List<ManifestEntry> read(
      Manifests manifests, ManifestFile manifest, Set<Integer> pathColumn) {
    List<ManifestEntry> entries = manifests.read(manifest, pathColumn).liveEntries();
    Set<Integer> columns = new HashSet<>(pathColumn);
    entries.forEach(entry -> columns.addAll(entry.file().equalityIds()));
    return columns.equals(pathColumn) ? entries : manifests.read(manifest, columns).liveEntries();
  }

  /** The one data file that these position deletes are for, or null if there may be several. */
  public static @Nullable String targetOf(ContentFile deletes) {
    if (deletes.content() != FileContent.POSITION_DELETES || deletes.referencedDataFile() != null) {
      return deletes.referencedDataFile();
    }
    ColumnBounds paths = deletes.bounds(DATA_PATH);
    return Objects.equals(paths.lower(), paths.upper()) ? (String) paths.lower() : null;
  }

  private void add(ManifestEntry entry) {
    ContentFile file = entry.file();
    boolean byValue = file.content() == FileContent.EQUALITY_DELETES;
    String target = byValue ? null : targetOf(file);
    Delete delete =
        new Delete(entry, file.toBuilder().statistics(Map.of()).referencedDataFile(target).build());
    for (int fieldId : file.equalityIds()) {
      table.findField(fieldId).ifPresent(field -> keyColumns.put(fieldId, Term.of(field)));
    }
    if (target != null) {
      byDataFile.computeIfAbsent(target, unused -> new ArrayList<>(1)).add(delete);
    } else if (byValue && table.spec(file.specId()).isUnpartitioned()) {
      global.add(delete);
    } else {
      byPartition.computeIfAbsent(partitionOf(file), unused -> new ArrayList<>()).add(delete);
    }
  }

  public boolean isEmpty() {
    return byDataFile.isEmpty() && byPartition.isEmpty() && global.isEmpty();
  }

  /** The columns whose statistics, in a data file, can rule equality deletes out. */
  public Set<Integer> equalityIds() {
    return keyColumns.keySet();
  }

  /**
   * What applies to a data file, without statistics. A vector hides every position delete file.
   * Deletes that are for this file alone name it in {@link ContentFile#referencedDataFile}.
   */
  public List<ContentFile> forDataFile(ManifestEntry data) {
    if (isEmpty()) {
      return List.of();
    }
    List<ContentFile> found = new ArrayList<>();
    collect(byDataFile.getOrDefault(data.file().path(), List.of()), data, found);
    collect(byPartition.getOrDefault(partitionOf(data.file()), List.of()), data, found);
    collect(global, data, found);
    long vectors = found.stream().filter(ContentFile::isDeletionVector).count();
    if (vectors > 1) {
      throw ScanErrors.severalVectors(data.file().path());
    } else if (vectors == 1) {
      found.removeIf(
          file -> file.content() == FileContent.POSITION_DELETES && !file.isDeletionVector());
    }
    return found;
  }

  private void collect(List<Delete> candidates, ManifestEntry data, List<ContentFile> found) {
    for (Delete delete : candidates) {
      if (applies(delete, data)) {
        found.add(delete.file);
      }
    }
  }

  private boolean applies(Delete delete, ManifestEntry data) {
    long newerBy = delete.entry.dataSequenceNumber() - data.dataSequenceNumber();
    ContentFile described = delete.entry.file();
    if (described.content() == FileContent.EQUALITY_DELETES) {
      return newerBy > 0
          && described.equalityIds().stream()
              .allMatch(id -> mayShareKey(id, described, data.file()));
    }
    if (newerBy < 0 || delete.file.referencedDataFile() != null) {
      return newerBy >= 0;
    }
    return described.bounds(DATA_PATH).mayOverlap(ColumnBounds.exactly(data.file().path()));
  }

  private boolean mayShareKey(int fieldId, ContentFile deletes, ContentFile data) {
    Term key = keyColumns.get(fieldId);
    return key == null || deletes.bounds(key).mayOverlap(data.bounds(key));
  }

  private static Partition partitionOf(ContentFile file) {
    return new Partition(file.specId(), file.partition());
  }
}
