package dev.tarn.foreign.importing;

import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an Iceberg reader finds in a file what the file's own format does. Such a reader
 * goes by field ids alone if the file has any, and otherwise by the table's name mapping.
 */
final class ColumnMatch {
  private final boolean hasIds;
  private final boolean sourceGoesByName;

  private ColumnMatch(boolean hasIds, boolean sourceGoesByName) {
    this.hasIds = hasIds;
    this.sourceGoesByName = sourceGoesByName;
  }

  static boolean readsAlike(
      Schema schema, FileColumn root, @Nullable NameMapping source, NameMapping table) {
    return new ColumnMatch(hasIds(root.children()), source != null)
        .childrenMatch(schema.fields(), root, source == null ? NameMapping.EMPTY : source, table);
  }

  private static boolean hasIds(List<FileColumn> columns) {
    return columns.stream().anyMatch(each -> each.fieldId() != null || hasIds(each.children()));
  }

  private boolean childrenMatch(
      List<Field> fields, FileColumn parent, NameMapping source, NameMapping table) {
    Set<Integer> present = new HashSet<>();
    for (FileColumn column : parent.children()) {
      Optional<NameMapping.Entry> inSource = source.find(column.name());
      Optional<NameMapping.Entry> inTable =
          table.find(column.name()).filter(entry -> entry.names().contains(column.name()));
      Optional<Field> meant = withId(fields, sourceGoesByName ? idOf(inSource) : column.fieldId());
      Optional<Field> found = withId(fields, hasIds ? column.fieldId() : idOf(inTable));
      if (!meant.equals(found) || (hasIds && column.fieldId() == null)) {
        return false;
      }
      if (meant.isPresent()) {
        present.add(meant.get().id());
        Type type = meant.get().type();
        if (!fits(column, type)
            || (type.isNested()
                && !childrenMatch(type.fields(), column, inside(inSource), inside(inTable)))) {
          return false;
        }
      }
    }
    // The table has no defaults, so a file that relies on one of the source's must get it written.
    return fields.stream()
        .allMatch(field -> field.initialDefault() == null || present.contains(field.id()));
  }

  /** Not every reader turns a date into a timestamp, and a variant may lack its annotation. */
  private static boolean fits(FileColumn column, Type type) {
    boolean widenedDate = column.kind() == Type.Kind.DATE && type.kind() != Type.Kind.DATE;
    return column.fits(type) && !widenedDate && type.kind() != Type.Kind.VARIANT;
  }

  private static @Nullable Integer idOf(Optional<NameMapping.Entry> entry) {
    return entry.map(NameMapping.Entry::fieldId).orElse(null);
  }

  private static NameMapping inside(Optional<NameMapping.Entry> entry) {
    return entry.map(NameMapping.Entry::children).orElse(NameMapping.EMPTY);
  }

  private static Optional<Field> withId(List<Field> fields, @Nullable Integer id) {
    return fields.stream().filter(field -> id != null && field.id() == id).findFirst();
  }
}
