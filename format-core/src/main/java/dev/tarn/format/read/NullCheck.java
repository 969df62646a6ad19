package dev.tarn.format.read;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a NULL in a required field, which an engine would read as some other value. It sees only
 * the rows that a read gives, since a deleted row may be older than the constraint.
 */
final class NullCheck {
  private final Schema projection;
  private final int[] columns;

  NullCheck(Schema projection) {
    this.projection = projection;
    List<Field> fields = projection.fields();
    this.columns =
        IntStream.range(0, fields.size())
            .filter(i -> !MetadataColumns.isReserved(fields.get(i).id()))
            .filter(i -> hasRequired(fields.get(i)))
            .toArray();
  }

  /** Checks a batch of the file at {@code path}. Null masks mostly settle it without a loop. */
  void check(Batch batch, String path) {
    for (int column : columns) {
      Field field = projection.fields().get(column);
      if (isDoubtful(field, batch.column(column), null)) {
        checkRows(field, batch.column(column), 0, batch.rowCount(), path);
      }
    }
  }

  private static boolean hasRequired(Field field) {
    return field.required() || field.type().fields().stream().anyMatch(NullCheck::hasRequired);
  }

  private static boolean isDoubtful(Field field, Vector vector, @Nullable Vector struct) {
    if (field.required()
        && vector.mayHaveNulls()
        && !(struct != null && sameNulls(vector, struct))) {
      return true;
    }
    List<Field> parts = field.type().fields();
    for (int i = 0; i < parts.size(); i++) {
      if (isDoubtful(
          parts.get(i), part(vector, i), vector instanceof StructVector ? vector : null)) {
        return true;
      }
    }
    return false;
  }

  private static boolean sameNulls(Vector field, Vector struct) {
    int rows = Math.min(field.capacity(), struct.capacity());
    return Arrays.equals(field.nulls(), 0, rows, struct.nulls(), 0, rows);
  }

  private void checkRows(Field field, Vector vector, int from, int count, String path) {
    List<Field> parts = field.type().fields();
    for (int row = from; row < from + count; row++) {
      if (vector.isNull(row) && field.required()) {
        throw ReadErrors.nullInRequired(path, projection.nameOf(field.id()));
      }
      for (int i = 0; i < parts.size() && !vector.isNull(row); i++) {
        if (vector instanceof RepeatedVector runs) {
          checkRows(parts.get(i), part(runs, i), runs.starts()[row], runs.lengths()[row], path);
        } else {
          checkRows(parts.get(i), part(vector, i), row, 1, path);
        }
      }
    }
  }

  private static Vector part(Vector nested, int index) {
    return nested instanceof RepeatedVector runs
        ? runs.children().get(index)
        : ((StructVector) nested).field(index);
  }
}
