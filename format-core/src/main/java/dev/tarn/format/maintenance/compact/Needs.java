package dev.tarn.format.maintenance.compact;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.scan.ScanTask;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * The selection of {@code optimize}: whatever files need to reach a layout. It finds nothing in
 * what it has just produced, and does not rewrite much for the sake of little.
 */
public record Needs(TableMetadata table, Layout layout) implements FileSelection {
  /** Rewriting this little is always worth it. */
  static final long CHEAP_BYTES = 16 << 20;

  /** Earlier output is merged again only with at least this fraction of its size. */
  private static final int GROWTH_FACTOR = 4;

  private record Range(String path, Object lower, Object upper) {}

  @Override
  public List<ScanTask> choose(List<ScanTask> files) {
    Set<String> unclustered = unclustered(files);
    List<ScanTask> chosen = new ArrayList<>();
    List<ScanTask> others = new ArrayList<>();
    for (ScanTask task : files) {
      ContentFile file = task.file();
      if (!task.deletes().isEmpty()
          || file.specId() != layout.specId()
          || unclustered.contains(file.path())
          || (file.sizeBytes() > layout.largeFileBytes() && layout.runThatSized(file).isEmpty())) {
        chosen.add(task);
      } else {
        others.add(task);
      }
    }
    chosen.addAll(smallToMerge(others, FileGroup.sizeBytes(chosen)));
    return chosen;
  }

  /** The small files of a partition that are worth merging, given what is rewritten anyway. */
  public List<ScanTask> smallToMerge(List<ScanTask> files, long rewrittenBytes) {
    List<ScanTask> small =
        files.stream().filter(task -> task.file().sizeBytes() < layout.smallFileBytes()).toList();
    // The files of one run are as merged as that run could make them, so they count as one.
    List<List<ScanTask>> units =
        new ArrayList<>(
            small.stream()
                .collect(groupingBy(t -> layout.runThatSized(t.file()).orElse(t.file().path())))
                .values());
    units.sort(Comparator.comparingLong(FileGroup::sizeBytes));
    long totalBytes = rewrittenBytes + FileGroup.sizeBytes(small);
    while (!units.isEmpty()) {
      long largest = FileGroup.sizeBytes(units.get(units.size() - 1));
      if (largest < CHEAP_BYTES || largest <= GROWTH_FACTOR * (totalBytes - largest)) {
        break;
      }
      units.remove(units.size() - 1);
      totalBytes -= largest;
    }
    Set<ScanTask> merged = Collections.newSetFromMap(new IdentityHashMap<>());
    units.forEach(merged::addAll);
    return units.size() > 1 || rewrittenBytes > 0
        ? small.stream().filter(merged::contains).toList()
        : List.of();
  }

  /** The paths of a partition's files that are out of order, within or among themselves. */
  public Set<String> unclustered(List<ScanTask> files) {
    Set<String> paths = new HashSet<>();
    if (layout.clustering().isNone()) {
      return paths;
    }
    int orderId = layout.clustering().sortOrderIdIn(table);
    List<ContentFile> sortedByWriters = new ArrayList<>();
    for (ScanTask task : files) {
      ContentFile file = task.file();
      if (layout.clustered(file)) {
        continue;
      }
      if (orderId != SortOrder.UNSORTED.id() && Objects.equals(file.sortOrderId(), orderId)) {
        sortedByWriters.add(file);
      } else {
        paths.add(file.path());
      }
    }
    addOverlapping(sortedByWriters, paths);
    return paths;
  }

  private void addOverlapping(List<ContentFile> files, Set<String> paths) {
    int fieldId = layout.clustering().keys().get(0).sourceId();
    Type type = table.schema().field(fieldId).type();
    List<Range> ranges = new ArrayList<>();
    for (ContentFile file : files) {
      ColumnStatistics column = file.statistics().get(fieldId);
      if (column != null && column.lowerBound() != null && column.upperBound() != null) {
        ranges.add(
            new Range(
                file.path(),
                Values.fromBytes(type, ByteBuffer.wrap(column.lowerBound())),
                Values.fromBytes(type, ByteBuffer.wrap(column.upperBound()))));
      }
    }
    ranges.sort(
        Comparator.comparing(Range::lower, Values::compare)
            .thenComparing(Range::upper, Values::compare));
    Range reachesFurthest = null;
    for (Range range : ranges) {
      if (reachesFurthest != null && Values.compare(range.lower(), reachesFurthest.upper()) < 0) {
        paths.addAll(List.of(range.path(), reachesFurthest.path()));
      }
      if (reachesFurthest == null || Values.compare(range.upper(), reachesFurthest.upper()) > 0) {
        reachesFurthest = range;
      }
    }
  }
}
