package dev.tarn.format.read;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Every field that a table ever had. Filters and equality deletes need columns that are not
 * projected, and some of those have been dropped.
 *
 * @param schemas newest first, and each with a field that those before it lack
 */
public record FieldHistory(List<Schema> schemas) implements Serializable {
  public FieldHistory {
    schemas = List.copyOf(schemas);
  }

  /** The fields of all of a table's schemas. */
  public static FieldHistory of(TableMetadata table) {
    List<Schema> newestFirst = new ArrayList<>(table.schemas());
    newestFirst.sort(Comparator.comparingInt(Schema::id).reversed());
    newestFirst.add(0, table.schema());
    Set<Integer> seen = new HashSet<>();
    List<Schema> kept = new ArrayList<>();
    for (Schema schema : newestFirst) {
      if (seen.addAll(schema.allFields().stream().map(Field::id).toList())) {
        kept.add(schema);
      }
    }
    return new FieldHistory(kept);
  }

  /** The fields from a top-level column down to the one with this id, which must have existed. */
  public List<Field> path(int fieldId) {
    for (Schema schema : schemas) {
      List<Field> path = schema.path(fieldId);
      if (!path.isEmpty()) {
        return path;
      }
    }
    throw new TarnException(
        ErrorCode.COLUMN_NOT_FOUND,
        "No schema of the table has a field with id %d.".formatted(fieldId));
  }
}
