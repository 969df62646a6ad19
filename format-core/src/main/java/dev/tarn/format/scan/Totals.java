package dev.tarn.format.scan;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ManifestFile;
import dev.tarn.format.manifest.Manifests;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts and extremes of a scan's rows, worked out from manifests and position deletes alone. */
public final class Totals {
  /** Past this many files to open, executors count sooner than the driver. */
  private static final int MAX_DELETE_FILES_READ = 256;

  /** SQL's aggregate functions of the same names. */
  public enum Kind {
    COUNT,
    MIN,
    MAX
  }

  /** One function of one column. A count without a column counts rows. */
  public record Aggregate(Kind kind, @Nullable Term column) {
    public Type type() {
      return kind == Kind.COUNT || column == null ? Primitive.LONG : column.type();
    }
  }

  private Totals() {}

  /**
   * A row for each group: its values of {@code groups}, then the aggregates. Null if the metadata
   * does not prove every one of them.
   */
  public static @Nullable List<PartitionTuple> compute(
      TableScan scan, List<Term> groups, List<Aggregate> aggregates) {
    Set<Integer> fieldIds = new HashSet<>();
    aggregates.stream()
        .map(Aggregate::column)
        .filter(Objects::nonNull)
        .forEach(column -> fieldIds.add(column.fieldId()));
    Long listed = groups.isEmpty() && fieldIds.isEmpty() ? rowsInManifestList(scan) : null;
    if (listed != null) {
      return List.of(PartitionTuple.of(Collections.nCopies(aggregates.size(), listed).toArray()));
    }
    if (!groups.stream().allMatch(column -> isPartitionColumn(scan.table(), column))) {
      return null;
    }
    List<ScanTask> tasks = scan.withStatistics(fieldIds).plan().tasks();
    if (!tasks.stream().allMatch(LiveRows::canBeCounted)
        || tasks.stream().mapToLong(LiveRows::deleteFilesToRead).sum() > MAX_DELETE_FILES_READ) {
      return null;
    }
    int threads =
        tasks.stream().anyMatch(each -> LiveRows.deleteFilesToRead(each) > 0)
            ? Parallel.MAX_THREADS
            : 1;
    List<LiveRows> files = Parallel.map(tasks, threads, task -> LiveRows.of(scan, task));
    Map<PartitionTuple, List<LiveRows>> byGroup = group(files, groups);
    return byGroup == null ? null : aggregate(byGroup, aggregates);
  }

  private static @Nullable Long rowsInManifestList(TableScan scan) {
    if (scan.filter() != Constant.TRUE || scan.appendedAfter() != null || scan.snapshot() == null) {
      return null;
    }
    long rows = 0;
    for (ManifestFile manifest :
        new Manifests(scan.storage(), scan.table()).list(scan.snapshot())) {
      boolean deletes = manifest.content() == ManifestFile.Content.DELETES;
      if (deletes ? manifest.liveFiles() > 0 : manifest.liveRows() < 0) {
        return null;
      }
      rows += manifest.liveRows();
    }
    return rows;
  }

  /** Floats are left out, since SQL groups the two zeros together and partitions do not. */
  private static boolean isPartitionColumn(TableMetadata table, Term column) {
    return !column.type().isFloatingPoint()
        && table.spec().fields().stream()
            .anyMatch(field -> field.isIdentity() && field.sourceId() == column.fieldId());
  }

  private static @Nullable Map<PartitionTuple, List<LiveRows>> group(
      List<LiveRows> files, List<Term> columns) {
    Map<PartitionTuple, List<LiveRows>> groups = new LinkedHashMap<>();
    if (columns.isEmpty()) {
      groups.put(PartitionTuple.EMPTY, new ArrayList<>());
    }
    for (LiveRows file : files) {
      if (!columns.stream().allMatch(file::isConstant)) {
        return null;
      } else if (file.count() > 0) {
        PartitionTuple key = PartitionTuple.of(columns.stream().map(file::constant).toArray());
        groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(file);
      }
    }
    return groups;
  }

  private static @Nullable List<PartitionTuple> aggregate(
      Map<PartitionTuple, List<LiveRows>> groups, List<Aggregate> aggregates) {
    List<PartitionTuple> rows = new ArrayList<>();
    for (Map.Entry<PartitionTuple, List<LiveRows>> group : groups.entrySet()) {
      List<@Nullable Object> row = new ArrayList<>();
      IntStream.range(0, group.getKey().size()).forEach(at -> row.add(group.getKey().get(at)));
      for (Aggregate aggregate : aggregates) {
        Term column = aggregate.column;
        boolean known =
            aggregate.kind == Kind.COUNT || column == null
                ? addCount(group.getValue(), column, row)
                : addExtreme(group.getValue(), column, aggregate.kind == Kind.MAX ? 1 : -1, row);
        if (!known) {
          return null;
        }
      }
      rows.add(PartitionTuple.of(row.toArray()));
    }
    return rows;
  }

  private static boolean addCount(
      List<LiveRows> files, @Nullable Term column, List<@Nullable Object> row) {
    long total = 0;
    for (LiveRows file : files) {
      long count = column == null ? file.count() : file.countValues(column);
      if (count < 0) {
        return false;
      }
      total += count;
    }
    return row.add(total);
  }

  /**
   * The furthest bound in {@code direction} is the answer if some file is sure to still hold that
   * very value.
   */
  private static boolean addExtreme(
      List<LiveRows> files, Term column, int direction, List<@Nullable Object> row) {
    Object extreme = null;
    boolean occurs = true;
    for (LiveRows file : files) {
      ColumnBounds bounds = file.bounds(column);
      Object bound = direction > 0 ? bounds.upper() : bounds.lower();
      if (bounds.mayHaveNan() || (bounds.mayHaveValues() && bound == null)) {
        return false;
      } else if (bounds.mayHaveValues() && bound != null) {
        int order = extreme == null ? 1 : direction * Values.compareSql(bound, extreme);
        if (order >= 0) {
          occurs = file.holds(column, bound) || (order == 0 && occurs);
          extreme = bound;
        }
      }
    }
    return occurs && row.add(extreme);
  }
}
