package dev.tarn.format.expression;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.ValueText;
import dev.tarn.format.schema.Values;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a transform of one. The column may lie inside structs, but not in a list or a map.
 *
 * @param name for people to read; only {@code fieldId} says which column is meant
 */
public record Term(int fieldId, String name, Type columnType, Transform transform)
    implements Serializable {
  private static final Object FLOAT_NAN = Float.NaN;
  private static final Object DOUBLE_NAN = Double.NaN;

  public static Term of(Field column) {
    return new Term(column.id(), column.name(), column.type(), Transform.identity());
  }

  /** The schema's field with this id, under its full name. */
  public static Term of(Schema schema, int fieldId) {
    return new Term(
        fieldId, schema.nameOf(fieldId), schema.field(fieldId).type(), Transform.identity());
  }

  /** A transform of this term's column. */
  public Term transformedBy(Transform other) {
    return new Term(fieldId, name, columnType, other);
  }

  /** Whether this is the column itself. */
  public boolean isColumn() {
    return transform == Transform.Identity.INSTANCE;
  }

  /** The type of the term's values, after the transform. */
  public Type type() {
    return transform.resultType(columnType);
  }

  /** The term's value in a row whose column has this value. */
  public @Nullable Object apply(@Nullable Object columnValue) {
    return transform.apply(columnType, columnValue);
  }

  /** NaN of this term's type, or null if the type has none. */
  @Nullable Object nan() {
    if (columnType == Primitive.DOUBLE) {
      return DOUBLE_NAN;
    }
    return columnType == Primitive.FLOAT ? FLOAT_NAN : null;
  }

  /** Bounds of the term, given those of its column. */
  ColumnBounds boundsFrom(ColumnBounds column) {
    if (isColumn()) {
      return column;
    }
    Object lower = column.lower();
    Object upper = column.upper();
    boolean carriesOver =
        lower != null
            && upper != null
            && (lower.equals(upper)
                || (transform.preservesOrder() && !overflows(lower) && !overflows(upper)));
    return new ColumnBounds(
        carriesOver ? apply(lower) : null,
        carriesOver ? apply(upper) : null,
        column.mayHaveNull(),
        false,
        column.mayHaveValues());
  }

  /** Whether the transform of this value wraps around, and so is out of order with the others. */
  boolean overflows(Object columnValue) {
    if (transform instanceof Truncate && columnValue instanceof Number) {
      return Values.compare(requireNonNull(apply(columnValue)), columnValue) > 0;
    }
    return transform == TimeTransform.HOUR
        && ((Integer) requireNonNull(apply(columnValue)) < 0) != ((Long) columnValue < 0);
  }

  /** A value of this term, as a plan shows it. */
  String show(Object value) {
    String text = ValueText.format(type(), value);
    return value instanceof String ? "'" + text.replace("'", "''") + "'" : text;
  }

  @Override
  public String toString() {
    return isColumn() ? name : transform + "(" + name + ")";
  }
}
