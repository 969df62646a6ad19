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
import dev.tarn.parquet.filter.Zones;
import dev.tarn.parquet.read.ColumnReader;
import dev.tarn.parquet.read.ParquetFile;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.read.RowGroup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Learns from a file's own footer what a manifest says about it. */
public final class FileFacts {
  private FileFacts() {}

  /**
   * The request's file with its row count, and for Parquet its statistics and split offsets.
   *
   * @param check sees the file's columns first, and throws to refuse them
   */
  public static ContentFile read(FileRequest request, Schema schema, Consumer<FileColumn> check) {
    ContentFile file = request.file();
    try {
      if (file.format() == FileFormat.PARQUET) {
        return readParquet(request, schema, check);
      }
      try (RowFile rows =
          RowFile.open(request.storage(), file.path(), file.sizeBytes(), file.format())) {
        check.accept(rows.schema());
        return file.toBuilder().recordCount(rows.countRows()).build();
      }
    } catch (RuntimeException e) {
      throw ReadErrors.explain(file.path(), e);
    }
  }

  private static ContentFile readParquet(
      FileRequest request, Schema schema, Consumer<FileColumn> check) {
    ContentFile file = request.file();
    try (StoredFile source = new StoredFile(request.storage(), file.path(), file.sizeBytes());
        ParquetFile parquet = new ParquetFile(source, new ReadCounters())) {
      check.accept(ParquetColumns.of(parquet.schema()));
      List<RowGroup> groups =
          parquet.rowGroups().stream().filter(group -> group.rowCount() > 0).toList();
      List<Long> offsets = groups.stream().map(RowGroup::startOffset).toList();
      return file.toBuilder()
          .recordCount(parquet.rowCount())
          .splitOffsets(offsets.stream().sorted().distinct().toList())
          .statistics(
              statistics(
                  new ParquetProjection(request, parquet.schema(), schema.fields()),
                  schema,
                  groups))
          .build();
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
