package dev.tarn.format.read;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives one column for the selected rows, whether it is stored, constant or computed. */
@FunctionalInterface
interface ColumnSource {
  Vector read(RowSelection rows);

  /** The source of any of a plan's columns but {@code _deleted}. */
  static ColumnSource of(FileRequest request, StoredRows stored, Field field, int storedIndex) {
    if (storedIndex < 0) {
      return request.isConstant(field)
          ? constant(field, request.standIn(field))
          : positions(stored);
    }
    ColumnSource asStored = rows -> stored.read(storedIndex, rows);
    Long firstRowId = request.file().firstRowId();
    if (firstRowId == null || !ColumnPlan.isInherited(field.id())) {
      return asStored;
    }
    return field.id() == MetadataColumns.ROW_ID.id()
        ? inheriting(asStored, row -> firstRowId + stored.positionBase() + row)
        : inheriting(asStored, row -> request.sequenceNumber());
  }

  private static ColumnSource constant(Field field, @Nullable Object value) {
    Vector vector = Vectors.create(field.type());
    return rows -> {
      vector.reset();
      Vectors.fill(field.type(), vector, rows.count(), value);
      return vector;
    };
  }

  private static ColumnSource positions(StoredRows stored) {
    LongVector positions = new LongVector();
    return rows -> {
      positions.ensureCapacity(rows.count());
      long first = stored.positionBase() + rows.firstRow();
      for (int i = 0; i < rows.count(); i++) {
        positions.set(i, first + rows.offset(i));
      }
      return positions;
    };
  }

  private static ColumnSource inheriting(ColumnSource source, LongUnaryOperator valueOfRow) {
    LongVector complete = new LongVector();
    return rows -> {
      LongVector given = (LongVector) source.read(rows);
      complete.ensureCapacity(rows.count());
      for (int i = 0; i < rows.count(); i++) {
        complete.set(
            i,
            given.isNull(i)
                ? valueOfRow.applyAsLong(rows.firstRow() + rows.offset(i))
                : given.get(i));
      }
      return complete;
    };
  }
}
