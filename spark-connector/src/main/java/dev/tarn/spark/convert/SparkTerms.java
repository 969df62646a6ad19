package dev.tarn.spark.convert;

import dev.tarn.format.expression.Term;
import dev.tarn.format.partition.Bucket;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Extract;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.UserDefinedScalarFunc;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The operands of Spark's predicates, aggregates and sort orders: columns, transforms, values. */
public final class SparkTerms {
  private static final int EPOCH_YEAR = 1970;
  private static final String OWN_FUNCTIONS = "tarn.";
  private static final String CANONICAL_UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

  private final Schema schema;

  public SparkTerms(Schema schema) {
    this.schema = schema;
  }

  /** The column that this names, if its values have an order and Spark can hold them. */
  public @Nullable Term column(Expression operand) {
    if (!(operand instanceof NamedReference reference)) {
      return null;
    }
    return schema
        .findField(List.of(reference.fieldNames()))
        .filter(field -> field.type().isOrdered() && SparkTypes.canHold(field.type()))
        .filter(field -> !schema.isRepeated(field.id()))
        .filter(field -> isStored(field) || field.id() == MetadataColumns.FILE.id())
        .map(field -> Term.of(schema, field.id()))
        .orElse(null);
  }

  private boolean isStored(Field field) {
    return !MetadataColumns.isReserved(schema.path(field.id()).get(0).id());
  }

  boolean isNeverNull(Term term) {
    return schema.isNeverNull(term.fieldId());
  }

  /** A column, one of our transform functions of a column, or {@code year} of a date column. */
  @Nullable Term term(Expression operand) {
    if (operand instanceof Extract extract && extract.field().equals("YEAR")) {
      return transformed(extract.source(), TimeTransform.YEAR);
    } else if (operand instanceof UserDefinedScalarFunc function
        && function.canonicalName().startsWith(OWN_FUNCTIONS)) {
      Expression[] arguments = function.children();
      Transform transform = transformOf(function.name(), arguments[0]);
      return transform == null ? null : transformed(arguments[arguments.length - 1], transform);
    }
    return column(operand);
  }

  private @Nullable Term transformed(Expression source, Transform transform) {
    Term column = column(source);
    // Spark has a UUID as text, and so hashes other bytes than the table does.
    return column != null && column.type() != Primitive.UUID && transform.accepts(column.type())
        ? column.transformedBy(transform)
        : null;
  }

  private static @Nullable Transform transformOf(String function, Expression firstArgument) {
    int argument =
        firstArgument instanceof Literal<?> literal && literal.value() instanceof Integer number
            ? number
            : 0;
    return switch (function) {
      case "years" -> TimeTransform.YEAR;
      case "months" -> TimeTransform.MONTH;
      case "days" -> TimeTransform.DAY;
      case "hours" -> TimeTransform.HOUR;
      case "bucket" -> argument > 0 ? new Bucket(argument) : null;
      case "truncate" -> argument > 0 ? new Truncate(argument) : null;
      default -> null;
    };
  }

  /** Adds a literal as a value of the term that {@code operand} gave; false if it is not one. */
  static boolean addValue(
      Expression operand, Term term, Literal<?> literal, List<@Nullable Object> values) {
    Object value = literal.value();
    if (value == null) {
      return values.add(null);
    } else if (!literal.dataType().equals(SparkTypes.toSpark(term.type()))
        || !isExact(term, value)) {
      return false;
    } else if (operand instanceof Extract) {
      return (Integer) value > Integer.MIN_VALUE + EPOCH_YEAR
          && values.add((Integer) value - EPOCH_YEAR);
    }
    return values.add(SparkValues.fromSpark(term.type(), value));
  }

  /** Whether a value of the term's Spark type means just the same once it is converted. */
  public static boolean isExact(Term term, Object value) {
    return !(value instanceof UTF8String text)
        || (text.isValid()
            && (term.type() != Primitive.UUID || text.toString().matches(CANONICAL_UUID)));
  }
}
