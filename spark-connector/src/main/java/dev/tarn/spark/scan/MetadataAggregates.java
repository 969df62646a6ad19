package dev.tarn.spark.scan;

import dev.tarn.format.expression.Term;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.scan.TableScan;
import dev.tarn.format.scan.Totals;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.convert.SparkTerms;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.convert.SparkValues;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Count;
import org.apache.spark.sql.connector.expressions.aggregate.CountStar;
import org.apache.spark.sql.connector.expressions.aggregate.Max;
import org.apache.spark.sql.connector.expressions.aggregate.Min;
import org.apache.spark.sql.connector.read.Scan;
import org.jspecify.annotations.Nullable;

/** Answers count, min and max from manifests, with no Spark job, where they are known exactly. */
final class MetadataAggregates {
  private MetadataAggregates() {}

  /** Null if any part of the answer would take reading rows. */
  static @Nullable Scan answer(TableHandle handle, TableScan scan, Aggregation aggregation) {
    SparkTerms terms = new SparkTerms(handle.schema());
    List<Term> groups = Arrays.stream(aggregation.groupByExpressions()).map(terms::column).toList();
    List<Totals.Aggregate> aggregates =
        Arrays.stream(aggregation.aggregateExpressions())
            .map(each -> convert(terms, each))
            .toList();
    if (groups.stream().anyMatch(Objects::isNull)
        || aggregates.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    List<PartitionTuple> rows = Totals.compute(scan, groups, aggregates);
    if (rows == null) {
      return null;
    }
    List<Field> columns = new ArrayList<>();
    Stream.concat(groups.stream().map(Term::type), aggregates.stream().map(Totals.Aggregate::type))
        .forEach(type -> columns.add(Field.optional(columns.size(), "c" + columns.size(), type)));
    Schema schema = Schema.of(columns);
    return new MetadataAnswer(
        SparkTypes.toSpark(schema),
        rows.stream().map(row -> SparkValues.toRow(schema.asStruct(), row)).toList(),
        "TarnMetadata(" + handle.name() + ")");
  }

  private static Totals.@Nullable Aggregate convert(SparkTerms terms, AggregateFunc function) {
    if (function instanceof CountStar) {
      return new Totals.Aggregate(Totals.Kind.COUNT, null);
    }
    Totals.Kind kind;
    if (function instanceof Count count && !count.isDistinct()) {
      kind = Totals.Kind.COUNT;
    } else if (function instanceof Min || function instanceof Max) {
      kind = function instanceof Min ? Totals.Kind.MIN : Totals.Kind.MAX;
    } else {
      return null;
    }
    Term column = terms.column(function.children()[0]);
    return column == null ? null : new Totals.Aggregate(kind, column);
  }
}
