package dev.tarn.spark.convert;

import dev.tarn.format.partition.Bucket;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortField;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.Literal;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.expressions.NullOrdering;
import org.apache.spark.sql.connector.expressions.SortDirection;
import org.apache.spark.sql.connector.expressions.SortOrder;
import org.apache.spark.sql.connector.expressions.Transform;

/**
 * Partition fields and sort keys to and from Spark's expressions, which resolve to the catalog's
 * functions.
 */
public final class SparkTransforms {
  private SparkTransforms() {}

  /** The spec's fields, without the void ones. */
  public static Transform[] toSpark(PartitionSpec spec, Schema schema) {
    return spec.fields().stream()
        .filter(field -> !field.isVoid())
        .map(field -> toSpark(field, schema))
        .toArray(Transform[]::new);
  }

  public static Transform toSpark(PartitionField field, Schema schema) {
    return toSpark(new NamedTerm(schema.nameParts(field.sourceId()), field.transform()));
  }

  public static SortOrder toSpark(SortField field, Schema schema) {
    Transform key = toSpark(new NamedTerm(schema.nameParts(field.sourceId()), field.transform()));
    return Expressions.sort(
        key.name().equals("identity") ? key.arguments()[0] : key,
        field.ascending() ? SortDirection.ASCENDING : SortDirection.DESCENDING,
        field.nullsFirst() ? NullOrdering.NULLS_FIRST : NullOrdering.NULLS_LAST);
  }

  /** A reference to a column at any depth, whatever characters its name holds. */
  public static NamedReference reference(List<String> nameParts) {
    return Expressions.column(quote(nameParts));
  }

  /** A name as SQL, with backticks where they are needed. */
  public static String quote(List<String> nameParts) {
    return nameParts.stream().map(QuotingUtils::quoteIfNeeded).collect(Collectors.joining("."));
  }

  public static NamedTerm fromSpark(Transform transform) {
    List<Long> numbers = new ArrayList<>();
    List<List<String>> columns = new ArrayList<>();
    for (Expression argument : transform.arguments()) {
      if (argument instanceof NamedReference column) {
        columns.add(List.of(column.fieldNames()));
      } else if (argument instanceof Literal<?> literal
          && (literal.value() instanceof Integer || literal.value() instanceof Long)) {
        numbers.add(((Number) literal.value()).longValue());
      } else {
        columns.add(List.of(argument.describe()));
      }
    }
    return NamedTerm.call(transform.name(), numbers, columns);
  }

  private static Transform toSpark(NamedTerm term) {
    String column = quote(term.column());
    if (term.transform() instanceof Bucket bucket) {
      return Expressions.bucket(bucket.count(), column);
    } else if (term.transform() instanceof Truncate truncate) {
      return Expressions.apply(
          "truncate", Expressions.literal(truncate.width()), Expressions.column(column));
    } else if (term.transform() instanceof TimeTransform time) {
      return switch (time) {
        case YEAR -> Expressions.years(column);
        case MONTH -> Expressions.months(column);
        case DAY -> Expressions.days(column);
        case HOUR -> Expressions.hours(column);
      };
    }
    String name = term.transform().toString();
    return name.equals("identity")
        ? Expressions.identity(column)
        : Expressions.apply(name, Expressions.column(column));
  }
}
