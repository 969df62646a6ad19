package dev.tarn.format.adopt;

import dev.tarn.format.manifest.ColumnStatistics;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.read.Deletes;
import dev.tarn.format.read.FileRequest;
import dev.tarn.format.read.foreign.Binding;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MapType;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.parquet.vector.BatchSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Refuses a loose file that does not fit a table. */
final class FitCheck {
  private FitCheck() {}

  /**
   * Checks the names and types of a file's columns.
   *
   * @param request finds them by name
   * @param stored the table's mapping, by which its readers find those of a file without ids
   */
  static void checkColumns(
      Schema schema, FileColumn root, FileRequest request, NameMapping stored) {
    checkNames(root, request.mapping(), root.hasIds() ? request.mapping() : stored);
    Binding.of(schema.fields(), root.withoutIds(), request.mapping(), request.constants());
    if (root.children().stream().allMatch(column -> column.idIn(request.mapping()) == null)) {
      throw AdoptErrors.unfit("it has none of the table's columns");
    }
  }

  private static void checkNames(FileColumn parent, NameMapping meant, NameMapping stored) {
    Set<Integer> seen = new HashSet<>();
    for (FileColumn column : parent.children()) {
      Integer id = column.idIn(meant);
      if (!Objects.equals(id, column.idIn(stored))) {
        throw AdoptErrors.unfit(
            "in imported files the name '%s' means a column that has since been dropped or renamed"
                .formatted(column.name()));
      }
      if (id != null && !seen.add(id)) {
        throw AdoptErrors.unfit(
            "'%s' and another of its columns mean one column of the table"
                .formatted(column.name()));
      }
      checkNames(
          column, Binding.mappingInside(column, meant), Binding.mappingInside(column, stored));
    }
  }

  /** Reads the columns for which the statistics leave it open whether NOT NULL holds. */
  static void checkRequired(Schema schema, FileRequest request) {
    ContentFile file = request.file();
    List<Field> doubtful =
        schema.fields().stream().filter(field -> isDoubtful(field, file)).toList();
    if (doubtful.isEmpty()) {
      return;
    }
    try (BatchSource batches = FileAdopter.open(request, Schema.of(doubtful), Deletes.NONE)) {
      while (batches.next() != null) {
        // The reader refuses a NULL in a required field.
      }
    }
  }

  private static boolean isDoubtful(Field field, ContentFile file) {
    Long nulls = file.statistics().getOrDefault(field.id(), ColumnStatistics.UNKNOWN).nullCount();
    // A map's key cannot be NULL in any of the formats.
    return (field.required() && (nulls == null || nulls > 0))
        || field.type().fields().stream()
            .skip(field.type() instanceof MapType ? 1 : 0)
            .anyMatch(child -> isDoubtful(child, file));
  }
}
