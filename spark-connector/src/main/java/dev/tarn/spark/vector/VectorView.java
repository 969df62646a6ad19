package dev.tarn.spark.vector;

import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.Vector;
import dev.tarn.spark.convert.SparkTypes;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A vector as Spark sees it. Spark's generated code has a call site for each column, which meets
 * one small subclass and so compiles to plain array reads.
 */
public abstract class VectorView extends ColumnVector {
  private boolean isStoredAsSeen;
  private Vector shown = new BooleanVector();
  private boolean mayHaveNulls;
  private boolean[] nulls = new boolean[0];

  VectorView(DataType sparkType) {
    super(sparkType);
  }

  static VectorView[] of(List<Field> fields, StructType sparkType) {
    VectorView[] views = new VectorView[fields.size()];
    Arrays.setAll(views, i -> of(fields.get(i).type(), sparkType.fields()[i].dataType()));
    return views;
  }

  static VectorView of(Type type, DataType sparkType) {
    VectorView view = ofKind(type, sparkType);
    view.isStoredAsSeen = isStoredAsSeen(type);
    return view;
  }

  /** Whether a type's vectors hold just what Spark sees: no UUID as text, and no stand-in. */
  public static boolean isStoredAsSeen(Type type) {
    return type.kind() != Type.Kind.UUID
        && SparkTypes.canHold(type)
        && type.fields().stream().allMatch(field -> isStoredAsSeen(field.type()));
  }

  private static VectorView ofKind(Type type, DataType sparkType) {
    return switch (type.kind()) {
      case BOOLEAN, UNKNOWN -> new FlatViews.Booleans(sparkType);
      case INT, DATE -> new FlatViews.Ints(sparkType);
      case LONG, TIME, TIMESTAMP, TIMESTAMPTZ, TIMESTAMP_NS, TIMESTAMPTZ_NS ->
          new FlatViews.Longs(sparkType);
      case FLOAT -> new FlatViews.Floats(sparkType);
      case DOUBLE -> new FlatViews.Doubles(sparkType);
      case DECIMAL -> ofDecimal(((DecimalType) type).precision(), sparkType);
      case STRING, FIXED, BINARY, GEOMETRY, GEOGRAPHY -> new BytesView(sparkType);
      case UUID -> new BytesView.Uuids(sparkType);
      case VARIANT -> new NestedViews.Variants(sparkType);
      case STRUCT -> new NestedViews.Structs(type, sparkType);
      case LIST, MAP -> new NestedViews.Runs(type, sparkType);
    };
  }

  private static VectorView ofDecimal(int digits, DataType sparkType) {
    if (digits <= Vectors.INT_DIGITS) {
      return new FlatViews.Ints(sparkType);
    }
    return digits <= Vectors.LONG_DIGITS
        ? new FlatViews.Longs(sparkType)
        : new BytesView(sparkType);
  }

  /** Points this view at a vector's present contents. */
  final void show(Vector vector) {
    shown = vector;
    mayHaveNulls = vector.mayHaveNulls();
    nulls = vector.nulls();
    showValues(vector);
  }

  final Vector shown() {
    return shown;
  }

  abstract void showValues(Vector vector);

  /** The vector behind this view, if a write can take it as it is. */
  public final @Nullable Vector vector() {
    return isStoredAsSeen ? shown : null;
  }

  @Override
  public final boolean hasNull() {
    return mayHaveNulls;
  }

  /** A vector does not know how many rows are in use, so this may count too many. */
  @Override
  public final int numNulls() {
    int count = 0;
    for (int row = 0; mayHaveNulls && row < nulls.length; row++) {
      count += nulls[row] ? 1 : 0;
    }
    return count;
  }

  @Override
  public final boolean isNullAt(int row) {
    return mayHaveNulls && nulls[row];
  }

  @Override
  public final void close() {}

  @Override
  public boolean getBoolean(int row) {
    throw wrongType();
  }

  @Override
  public byte getByte(int row) {
    throw wrongType();
  }

  @Override
  public short getShort(int row) {
    throw wrongType();
  }

  @Override
  public int getInt(int row) {
    throw wrongType();
  }

  @Override
  public long getLong(int row) {
    throw wrongType();
  }

  @Override
  public float getFloat(int row) {
    throw wrongType();
  }

  @Override
  public double getDouble(int row) {
    throw wrongType();
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    throw wrongType();
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    throw wrongType();
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    throw wrongType();
  }

  @Override
  public @Nullable ColumnarArray getArray(int row) {
    throw wrongType();
  }

  @Override
  public @Nullable ColumnarMap getMap(int row) {
    throw wrongType();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw wrongType();
  }

  private UnsupportedOperationException wrongType() {
    return new UnsupportedOperationException("The column's type is " + dataType().sql());
  }
}
