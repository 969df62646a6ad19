package dev.tarn.format.manifest;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Selectivity;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.MetadataColumns;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A decoded manifest, with the statistics of some columns. Entries are numbered from 0, deleted
 * ones included, and become objects only when {@link #entry} asks for one.
 */
public final class ManifestContents {
  private final ManifestFile manifest;
  private final EntryColumns entries;
  private final int[] fieldIds;
  private final StatisticsColumns[] statistics;

  ManifestContents(
      ManifestFile manifest, EntryColumns entries, Map<Integer, StatisticsColumns> statistics) {
    this.manifest = manifest;
    this.entries = entries;
    this.fieldIds = new int[statistics.size()];
    this.statistics = new StatisticsColumns[fieldIds.length];
    int next = 0;
    for (Map.Entry<Integer, StatisticsColumns> column : new TreeMap<>(statistics).entrySet()) {
      this.fieldIds[next] = column.getKey();
      this.statistics[next++] = column.getValue();
    }
  }

  public ManifestFile manifest() {
    return manifest;
  }

  public int size() {
    return entries.size;
  }

  public boolean isLive(int row) {
    return status(row) != ManifestEntry.Status.DELETED;
  }

  public ManifestEntry.Status status(int row) {
    return entries.status(row);
  }

  public String path(int row) {
    return entries.paths.string(row);
  }

  public long recordCount(int row) {
    return entries.recordCounts.number(row);
  }

  public long snapshotId(int row) {
    return entries.snapshotIds.numberOr(row, manifest.addedSnapshotId());
  }

  /** The entry, with the statistics that were read. */
  public ManifestEntry entry(int row) {
    Map<Integer, ColumnStatistics> known = new HashMap<>();
    for (int i = 0; i < fieldIds.length; i++) {
      ColumnStatistics column = statistics[i].statistics(row);
      if (column != null) {
        known.put(fieldIds[i], column);
      }
    }
    return entry(row, known);
  }

  public ManifestEntry entryWithoutStatistics(int row) {
    return entry(row, Map.of());
  }

  private ManifestEntry entry(int row, Map<Integer, ColumnStatistics> known) {
    long inherited = manifest.sequenceNumber();
    // Early version 2 writers kept no file sequence numbers, and only new files can inherit one.
    boolean inheritsFileNumber = inherited == 0 || status(row) == ManifestEntry.Status.ADDED;
    return new ManifestEntry(
        status(row),
        snapshotId(row),
        entries.dataSequenceNumbers.numberOr(row, inherited),
        entries.fileSequenceNumbers.numberOr(
            row, inheritsFileNumber ? inherited : ManifestEntry.UNASSIGNED),
        entries.file(row, manifest, known));
  }

  /** Every entry, deleted ones too. */
  public List<ManifestEntry> entries() {
    return IntStream.range(0, size()).mapToObj(this::entry).toList();
  }

  public List<ManifestEntry> liveEntries() {
    return IntStream.range(0, size()).filter(this::isLive).mapToObj(this::entry).toList();
  }

  /** What an entry's statistics prove about a term's column, if they were read. */
  public ColumnBounds bounds(int row, Term term) {
    if (term.fieldId() == MetadataColumns.FILE.id()) {
      return ColumnBounds.exactly(path(row));
    }
    StatisticsColumns column = statisticsOf(term);
    return column == null ? ColumnBounds.UNKNOWN : column.bounds(row, term.columnType());
  }

  /** A guess at how many of an entry's rows match a filter. */
  public long estimateRows(int row, Expression filter) {
    Selectivity.Evidence evidence =
        new Selectivity.Evidence() {
          @Override
          public ColumnBounds of(Term term) {
            return bounds(row, term);
          }

          @Override
          public double bitsPerValue(Term term) {
            StatisticsColumns column = statisticsOf(term);
            return column == null ? Double.NaN : column.bitsPerValue(row);
          }
        };
    return (long) Math.ceil(recordCount(row) * Selectivity.of(filter, evidence));
  }

  ColumnBounds zoneBounds(int zone, Term term) {
    StatisticsColumns column = statisticsOf(term);
    return column == null ? ColumnBounds.UNKNOWN : column.zoneBounds(zone, term.columnType());
  }

  EntryColumns columns() {
    return entries;
  }

  private @Nullable StatisticsColumns statisticsOf(Term term) {
    int at = Arrays.binarySearch(fieldIds, term.fieldId());
    return at < 0 ? null : statistics[at];
  }
}
