package dev.tarn.format.expression;

import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.PartitionTuple;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A row filter, as the partitions of one spec see it. Thread-safe. */
public final class PartitionFilter {
  /** For one leaf, the partitions where some row may pass it and those where every row does. */
  private record Projected(Expression inclusive, Expression strict) {}

  private final Expression filter;
  private final PartitionSpec spec;
  private final Map<Leaf, Projected> leaves = new IdentityHashMap<>();

  /**
   * Projects {@code filter}.
   *
   * @param sourceTypes the widest type that a column has had, given its id: the one that tuples use
   */
  public PartitionFilter(Expression filter, PartitionSpec spec, IntFunction<Type> sourceTypes) {
    this.filter = filter;
    this.spec = spec;
    Expressions.forEachLeaf(
        filter,
        leaf -> {
          if (leaf instanceof Predicate predicate) {
            project(predicate, sourceTypes);
          }
        });
  }

  private void project(Predicate predicate, IntFunction<Type> sourceTypes) {
    List<Expression> inclusive = new ArrayList<>();
    List<Expression> strict = new ArrayList<>();
    for (int position = 0; position < spec.fields().size(); position++) {
      PartitionField field = spec.fields().get(position);
      if (field.sourceId() == predicate.term().fieldId()
          && !field.isVoid()
          && !(field.transform() instanceof Transform.Unknown)) {
        Type type = sourceTypes.apply(field.sourceId());
        Term source = new Term(field.sourceId(), field.name(), type, field.transform());
        // These terms never leave this class, so their id can be the position in the tuple.
        Term partition = new Term(position, field.name(), source.type(), Transform.identity());
        Projection projection = new Projection(source, partition);
        inclusive.add(projection.inclusive(predicate));
        strict.add(projection.strict(predicate));
      }
    }
    if (!inclusive.isEmpty()) {
      leaves.put(predicate, new Projected(Expressions.and(inclusive), Expressions.or(strict)));
    }
  }

  /** Whether partitions can say anything about the filter. */
  public boolean isSelective() {
    return !leaves.isEmpty();
  }

  /** What is left to test on the rows of one partition: TRUE if all match, FALSE if none can. */
  public Expression residual(PartitionTuple tuple) {
    return residual(position -> ColumnBounds.exactly(tuple.get(position)));
  }

  /** The same for a range of partitions, given the bounds of each position in their tuples. */
  public Expression residual(IntFunction<ColumnBounds> tupleBounds) {
    BoundsEvaluator.Bounds bounds = term -> tupleBounds.apply(term.fieldId());
    return BoundsEvaluator.simplify(filter, leaf -> evaluate(leaves.get(leaf), bounds));
  }

  private static Match evaluate(@Nullable Projected leaf, BoundsEvaluator.Bounds bounds) {
    if (leaf == null) {
      return Match.SOME;
    } else if (BoundsEvaluator.evaluate(leaf.inclusive, bounds) == Match.NONE) {
      return Match.NONE;
    }
    return BoundsEvaluator.evaluate(leaf.strict, bounds) == Match.ALL ? Match.ALL : Match.SOME;
  }
}
