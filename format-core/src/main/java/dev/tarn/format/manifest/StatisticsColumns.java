package dev.tarn.format.manifest;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.manifest.avro.AvroColumns;
import dev.tarn.format.manifest.avro.Column;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table column's statistics, for every entry of a manifest. */
final class StatisticsColumns {
  /** Entries are first tested in runs of this many, since neighbours tend to hold like values. */
  static final int ZONE_ROWS = 64;

  static final Set<Integer> MAP_FIELDS =
      Set.of(
          FieldIds.COLUMN_SIZES,
          FieldIds.VALUE_COUNTS,
          FieldIds.NULL_COUNTS,
          FieldIds.NAN_COUNTS,
          FieldIds.LOWER_BOUNDS,
          FieldIds.UPPER_BOUNDS);

  private static final int ZONE_BYTES = 128;

  private record Zones(Type type, List<ColumnBounds> runs, ColumnBounds whole) {}

  private final int rows;
  private final Column recordCounts;
  private final Column sizes;
  private final Column valueCounts;
  private final Column nullCounts;
  private final Column nanCounts;
  private final Column lowerBounds;
  private final Column upperBounds;
  private volatile @Nullable Zones zones;

  StatisticsColumns(AvroColumns file, int fieldId) {
    this.rows = file.rows();
    this.recordCounts = file.column(FieldIds.RECORD_COUNT);
    this.sizes = file.mapValues(FieldIds.COLUMN_SIZES, fieldId);
    this.valueCounts = file.mapValues(FieldIds.VALUE_COUNTS, fieldId);
    this.nullCounts = file.mapValues(FieldIds.NULL_COUNTS, fieldId);
    this.nanCounts = file.mapValues(FieldIds.NAN_COUNTS, fieldId);
    this.lowerBounds = file.mapValues(FieldIds.LOWER_BOUNDS, fieldId);
    this.upperBounds = file.mapValues(FieldIds.UPPER_BOUNDS, fieldId);
  }

  /** Null if the entry records nothing about the column. */
  @Nullable ColumnStatistics statistics(int row) {
    ColumnStatistics result =
        new ColumnStatistics(
            sizes.boxed(row),
            valueCounts.boxed(row),
            nullCounts.boxed(row),
            nanCounts.boxed(row),
            lowerBounds.bytes(row),
            upperBounds.bytes(row));
    return result.equals(ColumnStatistics.UNKNOWN) ? null : result;
  }

  /** NaN if the column's size is not recorded. */
  double bitsPerValue(int row) {
    return sizes.isNull(row)
        ? Double.NaN
        : (double) sizes.number(row) * Byte.SIZE / recordCounts.number(row);
  }

  ColumnBounds bounds(int row, Type type) {
    return ColumnStatistics.bounds(
        type,
        recordCounts.number(row),
        valueCounts.numberOr(row, -1),
        nullCounts.numberOr(row, -1),
        nanCounts.numberOr(row, -1),
        bound(lowerBounds, row, type),
        bound(upperBounds, row, type));
  }

  private static @Nullable Object bound(Column bounds, int row, Type type) {
    if (bounds.isNull(row)) {
      return null;
    }
    Object number =
        switch (type.kind()) {
          case INT, DATE -> bounds.littleEndian(row, Integer.BYTES);
          case LONG, TIMESTAMP, TIMESTAMPTZ -> bounds.littleEndian(row, Long.BYTES);
          default -> null;
        };
    return number != null ? number : ColumnStatistics.decodeBound(type, bounds.buffer(row));
  }

  ColumnBounds zoneBounds(int zone, Type type) {
    return zones(type).runs.get(zone);
  }

  ColumnBounds wholeBounds(Type type) {
    return zones(type).whole;
  }

  private Zones zones(Type type) {
    Zones known = zones;
    if (known != null && known.type.equals(type)) {
      return known;
    }
    List<ColumnBounds> runs = new ArrayList<>();
    for (int start = 0; start < rows; start += ZONE_ROWS) {
      ColumnBounds run = ColumnBounds.EMPTY;
      for (int row = start; row < Math.min(rows, start + ZONE_ROWS); row++) {
        run = run.union(bounds(row, type));
      }
      runs.add(run);
    }
    Zones built =
        new Zones(type, runs, runs.stream().reduce(ColumnBounds.EMPTY, ColumnBounds::union));
    zones = built;
    return built;
  }

  long memoryBytes() {
    return Stream.of(
                recordCounts, sizes, valueCounts, nullCounts, nanCounts, lowerBounds, upperBounds)
            .mapToLong(Column::memoryBytes)
            .sum()
        + (rows / ZONE_ROWS + 2L) * ZONE_BYTES;
  }
}
