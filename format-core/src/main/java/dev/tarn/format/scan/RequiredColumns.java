package dev.tarn.format.scan;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.parquet.vector.BatchSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds where rows and files that were written under other schemas may not fit a required field.
 */
public final class RequiredColumns {
  private RequiredColumns() {}

  /** The required fields that a row which fits one of the other schemas may leave NULL. */
  public static List<Field> tightened(Schema schema, List<Schema> others) {
    return schema.allFields().stream()
        .filter(Field::required)
        .filter(field -> others.stream().anyMatch(other -> allowsNull(other, schema, field)))
        .toList();
  }

  /** The schema for reading rows of any of a table's commits, which may predate a NOT NULL. */
  public static Schema allowingOldNulls(Schema schema, TableMetadata table) {
    return loosened(schema, tightened(schema, table.schemas()));
  }

  /** The schema with some of its fields, at any depth, made optional. */
  public static Schema loosened(Schema schema, List<Field> doubtful) {
    return doubtful.isEmpty() ? schema : schema.withFields(loosened(schema.fields(), doubtful));
  }

  private static List<Field> loosened(List<Field> fields, List<Field> doubtful) {
    return fields.stream()
        .map(
            field ->
                field
                    .withRequired(field.required() && !doubtful.contains(field))
                    .withType(field.type().withFields(loosened(field.type().fields(), doubtful))))
        .toList();
  }

  /**
   * The path of a file that cannot be read because it lacks a required field. That happens without
   * any NULL if its rows are all deleted, or the struct around the field is NULL in all of them.
   */
  public static Optional<String> fileWithout(TableScan scan, Field field) {
    Schema projection = scan.table().schema().select(Set.of(field.id()));
    TaskReader reader = TaskReader.of(scan.storage(), scan.table(), projection);
    Set<Integer> inside =
        Schema.of(field).allFields().stream().map(Field::id).collect(Collectors.toSet());
    List<ScanTask> doubtful =
        scan.withStatistics(inside).plan().tasks().stream()
            .filter(task -> inside.stream().noneMatch(id -> hasValues(task, id)))
            .toList();
    return Parallel.map(doubtful, task -> pathIfUnfit(reader, task)).stream()
        .flatMap(Optional::stream)
        .findFirst();
  }

  private static boolean allowsNull(Schema other, Schema schema, Field field) {
    List<Field> path = schema.path(field.id());
    boolean hasParent =
        path.size() == 1 || other.findField(path.get(path.size() - 2).id()).isPresent();
    return other
        .findField(field.id())
        .map(before -> !before.required())
        .orElse(hasParent && field.initialDefault() == null);
  }

  private static boolean hasValues(ScanTask task, int fieldId) {
    ColumnStatistics column =
        task.file().statistics().getOrDefault(fieldId, ColumnStatistics.UNKNOWN);
    Long values = column.valueCount();
    Long nulls = column.nullCount();
    return values != null && nulls != null && values > nulls;
  }

  private static Optional<String> pathIfUnfit(TaskReader reader, ScanTask task) {
    try (BatchSource batches = reader.read(task)) {
      batches.next();
      return Optional.empty();
    } catch (TarnException e) {
      if (e.code() != ErrorCode.SCHEMA_MISMATCH) {
        throw e;
      }
      return Optional.of(task.file().path());
    }
  }
}
