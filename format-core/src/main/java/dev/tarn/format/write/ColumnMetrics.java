package dev.tarn.format.write;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.MetricsMode;
import dev.tarn.format.settings.Setting;
import dev.tarn.format.settings.WriteProperties;
import dev.tarn.parquet.write.ColumnSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.statistics.Statistics;

/** Decides which statistics each column keeps, and makes them from what the writer gathered. */
public final class ColumnMetrics {
  /** The stored columns that have no fields of their own, in file order. */
  private final List<Field> leaves = new ArrayList<>();

  private final Map<Integer, MetricsMode> modes = new HashMap<>();

  public ColumnMetrics(WriteTarget target) {
    Schema schema = target.schema();
    for (Field field : schema.allFields()) {
      if (!field.type().isNested() && field.type() != Primitive.UNKNOWN) {
        leaves.add(field);
      }
    }
    if (target.content() == FileContent.POSITION_DELETES) {
      leaves.forEach(field -> modes.put(field.id(), MetricsMode.FULL));
      return;
    }
    chooseDefaults(target);
    modes.putAll(byColumn(WriteProperties.METRICS_OF_COLUMN, target));
    // A row has many values of a repeated field, and a null in a lineage column means "inherited".
    modes.keySet().removeIf(id -> schema.isRepeated(id) || MetadataColumns.isReserved(id));
  }

  /** The values of a property whose name ends with a column's, by field id. */
  static <T> Map<Integer, T> byColumn(Setting<T> prefix, WriteTarget target) {
    Map<Integer, T> values = new HashMap<>();
    target
        .properties()
        .forEach(
            (key, text) -> {
              if (key.startsWith(prefix.name())) {
                target
                    .schema()
                    .findField(key.substring(prefix.name().length()))
                    .ifPresent(field -> values.put(field.id(), prefix.named(key).parse(text)));
              }
            });
    return values;
  }

  Map<Integer, ColumnStatistics> of(List<ColumnSummary> columns) {
    Map<Integer, ColumnStatistics> statistics = new HashMap<>();
    Iterator<ColumnSummary> summaries = columns.iterator();
    for (Field field : leaves) {
      ColumnSummary summary = summaries.next();
      long sizeBytes = summary.sizeBytes();
      if (field.type() == Primitive.VARIANT) {
        sizeBytes += summaries.next().sizeBytes();
      }
      MetricsMode mode = modes.getOrDefault(field.id(), MetricsMode.NONE);
      statistics.put(
          field.id(),
          mode.keepsCounts()
              ? statisticsOf(field, mode.boundLength(), summary, sizeBytes)
              : new ColumnStatistics(sizeBytes, null, null, null, null, null));
    }
    return statistics;
  }

  /** As much of an imported file's statistics as the table keeps. */
  public Map<Integer, ColumnStatistics> trim(Map<Integer, ColumnStatistics> complete) {
    Map<Integer, ColumnStatistics> kept = new HashMap<>();
    for (Field field : leaves) {
      ColumnStatistics all = complete.get(field.id());
      MetricsMode mode = modes.getOrDefault(field.id(), MetricsMode.NONE);
      if (all != null && mode.keepsCounts()) {
        kept.put(field.id(), Bounds.shorten(field.type(), all, mode.boundLength()));
      }
    }
    return kept;
  }

  private void chooseDefaults(WriteTarget target) {
    Map<String, String> properties = target.properties();
    MetricsMode mode = WriteProperties.METRICS_DEFAULT.from(properties);
    boolean isInferred = WriteProperties.METRICS_DEFAULT.findIn(properties).isEmpty();
    leaves.stream()
        .filter(field -> !target.schema().isRepeated(field.id()))
        .sorted(Comparator.comparingInt(field -> target.schema().path(field.id()).size()))
        .limit(
            isInferred
                ? WriteProperties.METRICS_MAX_INFERRED_COLUMNS.from(properties)
                : leaves.size())
        .forEach(field -> modes.put(field.id(), mode));
    for (int id : target.sortColumns()) {
      modes.put(id, mode.boundLength() > 0 ? mode : MetricsMode.TRUNCATE_16);
    }
  }

  private static ColumnStatistics statisticsOf(
      Field field, int boundLength, ColumnSummary summary, long sizeBytes) {
    Statistics<?> values = summary.statistics();
    boolean hasBounds = boundLength > 0 && field.type().isOrdered() && values.hasNonNullValue();
    return new ColumnStatistics(
        sizeBytes,
        summary.valueCount(),
        values.getNumNulls(),
        field.type().isFloatingPoint() ? Long.valueOf(summary.nanCount()) : null,
        hasBounds ? Bounds.lower(field.type(), values, boundLength) : null,
        hasBounds ? Bounds.upper(field.type(), values, boundLength) : null);
  }
}
