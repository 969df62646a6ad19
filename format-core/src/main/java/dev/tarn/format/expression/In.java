package dev.tarn.format.expression;

import static java.util.stream.Collectors.joining;

import dev.tarn.format.schema.Values;
import java.io.Serial;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * IN, or NOT IN when negated. Build it with {@link Expressions#in}.
 *
 * @param values at least two, none null, distinct and ascending in SQL's order
 */
public record In(Term term, List<Object> values, boolean negated) implements Predicate {
  private static final int VALUES_SHOWN = 10;

  public In {
    values = List.copyOf(values);
  }

  @Override
  public Predicate on(Term other) {
    return new In(other, values, negated);
  }

  @Override
  public boolean matchesValue(Object value) {
    return (search(value) >= 0) != negated;
  }

  @Override
  public Match matchRange(@Nullable Object lower, @Nullable Object upper) {
    int found = lower == null ? -1 : search(lower);
    int first = found >= 0 ? found : -found - 1;
    if (first == values.size()
        || (upper != null && Values.compareSql(values.get(first), upper) > 0)) {
      return Match.NONE.invertIf(negated);
    }
    boolean oneValue = lower != null && upper != null && Values.compareSql(lower, upper) == 0;
    return oneValue ? Match.ALL.invertIf(negated) : Match.SOME;
  }

  private int search(Object value) {
    return Collections.binarySearch(values, value, Values::compareSql);
  }

  @Override
  public Expression negate() {
    return new In(term, values, !negated);
  }

  @Override
  public String toString() {
    String shown = values.stream().limit(VALUES_SHOWN).map(term::show).collect(joining(", "));
    String rest = values.size() > VALUES_SHOWN ? ", ... " + values.size() + " values" : "";
    return term + (negated ? " NOT IN (" : " IN (") + shown + rest + ")";
  }

  @Serial
  private Object writeReplace() {
    if (!(values.get(0) instanceof ByteBuffer)) {
      return this;
    }
    List<Object> serialized =
        values.stream().<Object>map(value -> SerializedBuffer.of((ByteBuffer) value)).toList();
    return new In(term, serialized, negated);
  }
}
