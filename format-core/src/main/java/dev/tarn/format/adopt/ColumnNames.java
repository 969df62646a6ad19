package dev.tarn.format.adopt;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.read.foreign.Binding;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes sure that readers will take each column of a file for the table's column of its name. */
final class ColumnNames {
  private ColumnNames() {}

  /**
   * The table's mapping. A new one also holds the names of dropped columns, so that a column added
   * later under such a name does not show what the files have for the old one.
   */
  static NameMapping mappingFor(TableMetadata table) {
    Optional<NameMapping> stored = NameMapping.from(table.properties());
    NameMapping mapping = stored.orElse(NameMapping.EMPTY).following(table.schema());
    if (stored.isEmpty()) {
      Comparator<Schema> newestFirst = Comparator.comparingInt(Schema::id).reversed();
      for (Schema earlier : table.schemas().stream().sorted(newestFirst).toList()) {
        mapping = mapping.following(earlier);
      }
    }
    return mapping;
  }

  /** Whether a column carries a field id other than that of the table's column of its name. */
  static boolean hasForeignIds(Type type, FileColumn parent) {
    for (FileColumn column : parent.children()) {
      Optional<Field> namesake = namesake(type.fields(), column);
      Integer id = column.fieldId();
      if ((id != null && !id.equals(namesake.map(Field::id).orElse(null)))
          || namesake.filter(field -> hasForeignIds(field.type(), column)).isPresent()) {
        return true;
      }
    }
    return false;
  }

  /** Checks the children of {@code parent}, which stands for a value of {@code type}. */
  static void check(Type type, FileColumn parent, NameMapping mapping) {
    Set<Integer> seen = new HashSet<>();
    for (FileColumn column : parent.children()) {
      Optional<Field> namesake = namesake(type.fields(), column);
      Integer id =
          column.fieldId() != null
              ? column.fieldId()
              : mapping.find(column.name()).map(NameMapping.Entry::fieldId).orElse(null);
      if (namesake.isPresent() && !Integer.valueOf(namesake.get().id()).equals(id)) {
        throw AdoptErrors.unfit(
            "in imported files the name '%s' means a column that has since been dropped or renamed"
                .formatted(column.name()));
      }
      if (id != null && !seen.add(id)) {
        throw AdoptErrors.unfit(
            "'%s' and another of its columns mean one column of the table"
                .formatted(column.name()));
      }
      namesake
          .filter(field -> field.type().isNested())
          .ifPresent(field -> check(field.type(), column, Binding.mappingInside(column, mapping)));
    }
  }

  private static Optional<Field> namesake(List<Field> fields, FileColumn column) {
    return fields.stream()
        .filter(field -> field.name().equals(column.name()))
        .findFirst()
        .or(
            () ->
                fields.stream()
                    .filter(field -> field.name().equalsIgnoreCase(column.name()))
                    .findFirst());
  }
}
