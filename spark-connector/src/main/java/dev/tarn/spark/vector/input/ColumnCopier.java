package dev.tarn.spark.vector.input;

import dev.tarn.format.schema.DecimalType;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import dev.tarn.spark.vector.VectorView;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Turns one column of Spark's batches into a vector, in bulk where Spark's layout allows. */
final class ColumnCopier {
  private final ValueCopier values;
  private final Vector vector;
  private final boolean isStoredAsSeen;
  private final SharedStrings dictionary = new SharedStrings();

  ColumnCopier(ValueCopier values) {
    this.values = values;
    this.vector = values.vector();
    this.isStoredAsSeen = VectorView.isStoredAsSeen(values.field().type());
  }

  /** The result may share memory with the batch, so it lasts only as long as that does. */
  Vector copy(ColumnarBatch batch, int ordinal) {
    ColumnVector column = batch.column(ordinal);
    if (column instanceof VectorView view && isStoredAsSeen && view.vector() != null) {
      return view.vector();
    }
    int count = batch.numRows();
    vector.reset();
    vector.ensureCapacity(count);
    if (!(column instanceof OnHeapColumnVector onHeap) || !copyInBulk(onHeap, count)) {
      for (int row = 0; row < count; row++) {
        values.copy(batch.getRow(row), ordinal, row);
      }
    }
    return vector;
  }

  private boolean copyInBulk(OnHeapColumnVector column, int count) {
    boolean isNumber =
        switch (values.shape()) {
          case INT, LONG, DOUBLE -> true;
          case DECIMAL -> !(vector instanceof BytesVector) && hasSameScale(column);
          default -> false;
        };
    if (!isNumber && values.shape() != ValueCopier.Shape.STRING) {
      return false;
    }
    for (int row = 0; row < count; row++) {
      if (column.isNullAt(row)) {
        vector.setNull(row);
      }
    }
    if (vector instanceof IntVector ints) {
      copyInts(column, count, vector.nulls(), ints.values());
    } else if (vector instanceof LongVector longs) {
      copyLongs(column, count, vector.nulls(), longs.values());
    } else if (vector instanceof DoubleVector doubles) {
      copyDoubles(column, count, vector.nulls(), doubles.values());
    } else {
      copyStrings(column, count, (BytesVector) vector);
    }
    return true;
  }

  /** Spark holds small decimals as ints or longs, by the same precisions as vectors do. */
  private boolean hasSameScale(ColumnVector column) {
    DecimalType type = (DecimalType) values.field().type();
    return column.dataType().equals(DataTypes.createDecimalType(type.precision(), type.scale()));
  }

  private void copyStrings(OnHeapColumnVector column, int count, BytesVector strings) {
    boolean[] nulls = strings.nulls();
    if (!column.hasDictionary()) {
      strings.view(column.arrayData().getByteBuffer(0, 0).array());
      int[] starts = strings.starts();
      int[] lengths = strings.lengths();
      for (int row = 0; row < count; row++) {
        starts[row] = nulls[row] ? 0 : column.getArrayOffset(row);
        lengths[row] = nulls[row] ? 0 : column.getArrayLength(row);
      }
    } else if (!dictionary.share(column, count, strings)) {
      for (int row = 0; row < count; row++) {
        if (!nulls[row]) {
          values.copyString(column.getUTF8String(row), row);
        }
      }
    }
  }

  // Under a null, a dictionary column's id is stale and may be out of range.

  private static void copyInts(OnHeapColumnVector column, int count, boolean[] nulls, int[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : column.getInt(row);
    }
  }

  private static void copyLongs(OnHeapColumnVector column, int count, boolean[] nulls, long[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : column.getLong(row);
    }
  }

  private static void copyDoubles(
      OnHeapColumnVector column, int count, boolean[] nulls, double[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = nulls[row] ? 0 : column.getDouble(row);
    }
  }
}
