package dev.tarn.format.read;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.read.foreign.ParquetColumns;
import dev.tarn.format.read.foreign.RowFile;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.filter.Zones;
import dev.tarn.parquet.read.ColumnReader;
import dev.tarn.parquet.read.ParquetFile;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.read.RowGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a file's own footer tells.
 *
 * @param file with its row count, and for Parquet its statistics and split offsets
 * @param hasOldCalendar whether its early dates, if it has any, are not stored as Parquet means
 *     them
 */
public record FileFacts(ContentFile file, FileColumn columns, boolean hasOldCalendar) {
  /**
   * Reads the footer.
   *
   * @param requestFor sees the file's columns first, and says how to find the schema's among them
   */
  public static FileFacts read(
      Storage storage,
      ContentFile file,
      Schema schema,
      Function<FileColumn, FileRequest> requestFor) {
    try {
      if (file.format() == FileFormat.PARQUET) {
        return readParquet(storage, file, schema, requestFor);
      }
      try (RowFile rows = RowFile.open(storage, file.path(), file.sizeBytes(), file.format())) {
        ContentFile.Builder counted = requestFor.apply(rows.schema()).file().toBuilder();
        return new FileFacts(counted.recordCount(rows.countRows()).build(), rows.schema(), false);
      }
    } catch (RuntimeException e) {
      throw ReadErrors.explain(file.path(), e);
    }
  }

  private static FileFacts readParquet(
      Storage storage,
      ContentFile file,
      Schema schema,
      Function<FileColumn, FileRequest> requestFor) {
    try (StoredFile source = new StoredFile(storage, file.path(), file.sizeBytes());
        ParquetFile parquet = new ParquetFile(source, new ReadCounters())) {
      FileColumn columns = ParquetColumns.of(parquet.schema());
      FileRequest request = requestFor.apply(columns);
      ParquetProjection projection = new ParquetProjection(request, parquet, schema.fields());
      List<RowGroup> groups = parquet.rowGroups();
      ContentFile described =
          file.toBuilder()
              .recordCount(parquet.rowCount())
              .splitOffsets(groups.stream().map(RowGroup::startOffset).sorted().distinct().toList())
              .statistics(statistics(projection, schema, groups))
              .build();
      return new FileFacts(described, columns, parquet.oldCalendar().isUsed());
    }
  }

  private static Map<Integer, ColumnStatistics> statistics(
      ParquetProjection projection, Schema schema, List<RowGroup> groups) {
    List<ColumnReader> readers = schema.fields().stream().map(projection::readerOf).toList();
    Map<Field, Tally> tallies = new HashMap<>();
    for (Field field : schema.allFields()) {
      if (field.type().isOrdered() && !schema.isRepeated(field.id())) {
        StoredColumn column = projection.columnOf(Term.of(schema, field.id()));
        if (column != null) {
          tallies.put(field, new Tally(column));
        }
      }
    }
    for (RowGroup group : groups) {
      readers.forEach(reader -> reader.open(group));
      tallies.values().forEach(tally -> tally.add(group));
    }
    Map<Integer, ColumnStatistics> statistics = new HashMap<>();
    tallies.forEach((field, tally) -> statistics.put(field.id(), tally.total()));
    return statistics;
  }

  /** One column's statistics, summed over row groups. */
  private static final class Tally {
    private final StoredColumn column;
    private ColumnBounds bounds = ColumnBounds.EMPTY;
    private long values;
    private @Nullable Long nulls = 0L;

    Tally(StoredColumn column) {
      this.column = column;
    }

    void add(RowGroup group) {
      Zones zone = column.leaf().rowGroupZone();
      bounds = bounds.union(column.boundsOf(zone).get(0));
      values += group.rowCount();
      nulls = nulls == null || zone.nullCounts()[0] < 0 ? null : nulls + zone.nullCounts()[0];
    }

    ColumnStatistics total() {
      return new ColumnStatistics(
          null, values, nulls, null, encode(bounds.lower()), encode(bounds.upper()));
    }

    /** Footers count no NaNs, and writers differ on what one does to the bounds. */
    private byte @Nullable [] encode(@Nullable Object bound) {
      Type type = column.type();
      return bound == null || type.isFloatingPoint()
          ? null
          : Values.toArray(Values.toBytes(type, bound));
    }
  }
}
