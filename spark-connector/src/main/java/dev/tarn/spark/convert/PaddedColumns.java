package dev.tarn.spark.convert;

import dev.tarn.format.expression.Comparison;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.In;
import dev.tarn.format.expression.IsNull;
import dev.tarn.format.expression.Leaf;
import dev.tarn.format.expression.StringMatch;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.CharType;

/**
 * A table's CHAR columns. Spark pads their values as it reads them, but Hive, other engines and
 * defaults store them with fewer spaces, so a filter that Spark never sees must allow for that.
 */
public record PaddedColumns(Schema schema, Map<String, String> properties) {
  public boolean contains(Term term) {
    return ColumnDeclarations.typeOf(schema.field(term.fieldId()), properties) instanceof CharType;
  }

  /** The filter on stored values that matches the rows which a query would, if there is one. */
  public Optional<Expression> storedFilter(Predicate[] predicates) {
    return SparkFilters.convertAll(schema, predicates)
        .filter(this::canRestate)
        .map(filter -> Expressions.mapLeaves(filter, leaf -> restated(leaf).orElseThrow()));
  }

  private boolean canRestate(Expression filter) {
    List<Leaf> leaves = new ArrayList<>();
    Expressions.forEachLeaf(filter, leaves::add);
    return leaves.stream().allMatch(leaf -> restated(leaf).isPresent());
  }

  private Optional<Expression> restated(Leaf leaf) {
    if (leaf.terms().stream().noneMatch(this::contains) || ignoresPadding(leaf)) {
      return Optional.of(leaf);
    } else if (leaf instanceof In in) {
      return anyOf(in.term(), in.values()).map(found -> in.negated() ? found.negate() : found);
    } else if (leaf instanceof Comparison comparison) {
      return anyOf(comparison.term(), List.of(comparison.value()))
          .map(
              equal ->
                  switch (comparison.operator()) {
                    case EQUAL -> equal;
                    case NOT_EQUAL -> equal.negate();
                    case LESS -> Expressions.and(comparison, equal.negate());
                    case GREATER_OR_EQUAL -> Expressions.or(comparison, equal);
                    case LESS_OR_EQUAL, GREATER -> comparison;
                  });
    }
    return Optional.empty();
  }

  private static boolean ignoresPadding(Leaf leaf) {
    return leaf instanceof IsNull
        || (leaf instanceof StringMatch match
            && match.term().isColumn()
            && match.position() != StringMatch.Position.ENDS_WITH
            && !match.text().endsWith(" "));
  }

  /** Matches each way to store the values, provided that Spark has padded them to the column. */
  private Optional<Expression> anyOf(Term term, List<Object> values) {
    int length =
        ((CharType) ColumnDeclarations.typeOf(schema.field(term.fieldId()), properties)).length();
    List<String> spellings = new ArrayList<>();
    for (Object value : values) {
      if (!term.isColumn()
          || !(value instanceof String text)
          || text.codePointCount(0, text.length()) != length) {
        return Optional.empty();
      }
      spellings.add(text);
      for (int end = text.length() - 1; end >= 0 && text.charAt(end) == ' '; end--) {
        spellings.add(text.substring(0, end));
      }
    }
    return Optional.of(Expressions.in(term, spellings));
  }
}
