package dev.tarn.spark.vector;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.jspecify.annotations.Nullable;

/** The views of values that have parts. */
final class NestedViews {
  private NestedViews() {}

  private static void showAll(VectorView[] views, List<Vector> vectors) {
    for (int i = 0; i < views.length; i++) {
      views[i].show(vectors.get(i));
    }
  }

  static final class Structs extends VectorView {
    private final VectorView[] fields;

    Structs(Type type, DataType sparkType) {
      super(sparkType);
      fields = of(type.fields(), (StructType) sparkType);
    }

    @Override
    void showValues(Vector vector) {
      showAll(fields, ((StructVector) vector).fields());
    }

    @Override
    public ColumnVector getChild(int ordinal) {
      return fields[ordinal];
    }
  }

  static final class Variants extends VectorView {
    private final VectorView[] parts = {
      new BytesView(DataTypes.BinaryType), new BytesView(DataTypes.BinaryType)
    };

    Variants(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      showAll(parts, ((StructVector) vector).fields());
    }

    /** Spark has the value first, and the metadata second. */
    @Override
    public ColumnVector getChild(int ordinal) {
      return parts[1 - ordinal];
    }
  }

  /** Lists and maps. */
  static final class Runs extends VectorView {
    private final VectorView[] children;
    private int[] starts = new int[0];
    private int[] lengths = new int[0];

    Runs(Type type, DataType sparkType) {
      super(sparkType);
      List<Field> parts = type.fields();
      children =
          sparkType instanceof MapType map
              ? new VectorView[] {
                of(parts.get(0).type(), map.keyType()), of(parts.get(1).type(), map.valueType())
              }
              : new VectorView[] {of(parts.get(0).type(), ((ArrayType) sparkType).elementType())};
    }

    @Override
    void showValues(Vector vector) {
      RepeatedVector runs = (RepeatedVector) vector;
      starts = runs.starts();
      lengths = runs.lengths();
      showAll(children, runs.children());
    }

    @Override
    public @Nullable ColumnarArray getArray(int row) {
      return isNullAt(row) ? null : new ColumnarArray(children[0], starts[row], lengths[row]);
    }

    @Override
    public @Nullable ColumnarMap getMap(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarMap(children[0], children[1], starts[row], lengths[row]);
    }
  }
}
