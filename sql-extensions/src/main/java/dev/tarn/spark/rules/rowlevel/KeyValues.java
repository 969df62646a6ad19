package dev.tarn.spark.rules.rowlevel;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.InKeys;
import dev.tarn.format.expression.KeySet;
import dev.tarn.format.expression.Term;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.spark.convert.SparkTerms;
import dev.tarn.spark.convert.SparkValues;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The values that a MERGE's source has for one key: all of them up to a limit, and their range. */
final class KeyValues implements Serializable {
  /** Whole numbers are this many times cheaper to send and to probe than other values. */
  private static final int NUMBERS_PER_VALUE = 16;

  /** So few numbers become an exact list, which prunes buckets and bloom filters too. */
  private static final int MAX_LISTED_NUMBERS = 1000;

  private static final long serialVersionUID = 1L;

  private final Term column;
  private final DataType sourceType;
  private final boolean nullMatches;
  private final boolean isNumber;
  private final int limit;
  private final Set<Object> others = new HashSet<>();
  private long[] numbers = new long[16];
  private int numberCount;
  private boolean overflowed;
  private boolean hasNull;

  /** Whether a value is text that is not valid UTF-8, which no filter can hold. */
  private boolean hasInexact;

  private @Nullable Object min;
  private @Nullable Object max;

  KeyValues(Term column, DataType sourceType, boolean nullMatches, int limit) {
    this.column = column;
    this.sourceType = sourceType;
    this.nullMatches = nullMatches;
    this.isNumber = isNumber(column.type());
    this.limit = limit;
  }

  static boolean canHold(Type type) {
    return isNumber(type) || type.kind() == Type.Kind.STRING || type.kind() == Type.Kind.DECIMAL;
  }

  private static boolean isNumber(Type type) {
    return switch (type.kind()) {
      case INT, LONG, DATE, TIMESTAMP, TIMESTAMPTZ -> true;
      default -> false;
    };
  }

  void add(InternalRow row, int ordinal) {
    if (row.isNullAt(ordinal)) {
      hasNull = true;
    } else if (!isNumber) {
      Object value = row.get(ordinal, sourceType);
      hasInexact |= !SparkTerms.isExact(column, value);
      addOther(requireNonNull(SparkValues.fromSpark(column.type(), value)));
    } else {
      long number =
          sourceType.defaultSize() == Long.BYTES ? row.getLong(ordinal) : row.getInt(ordinal);
      // An int column cannot match a bigint that is out of its range.
      if (!isInt() || number == (int) number) {
        addNumber(number);
      }
    }
  }

  void addAll(KeyValues other) {
    hasNull |= other.hasNull;
    hasInexact |= other.hasInexact;
    overflowed |= other.overflowed;
    widenTo(other.min);
    widenTo(other.max);
    other.others.forEach(this::addOther);
    Arrays.stream(other.numbers, 0, other.numberCount).forEach(this::addNumber);
  }

  /** Passes every target row that one of these values can match, and few others. */
  Expression filter() {
    Expression values;
    if (hasInexact) {
      values = Constant.TRUE;
    } else if (min == null || max == null) {
      values = Constant.FALSE;
    } else if (overflowed) {
      values = Expressions.between(column, typed(min), typed(max));
    } else {
      values = isNumber ? numberFilter() : Expressions.in(column, others);
    }
    return hasNull && nullMatches ? Expressions.or(values, Expressions.isNull(column)) : values;
  }

  private Expression numberFilter() {
    long[] keys = Arrays.copyOf(numbers, numberCount);
    List<Long> few = LongStream.of(keys).distinct().limit(MAX_LISTED_NUMBERS + 1).boxed().toList();
    return few.size() > MAX_LISTED_NUMBERS
        ? new InKeys(column, KeySet.of(keys), false)
        : Expressions.in(column, few.stream().map(this::typed).toList());
  }

  private void addNumber(long number) {
    if (numberCount > 0 && numbers[numberCount - 1] == number) {
      return;
    }
    widenTo(number);
    overflowed |= numberCount >= (long) limit * NUMBERS_PER_VALUE;
    if (!overflowed) {
      if (numberCount == numbers.length) {
        numbers = Arrays.copyOf(numbers, 2 * numberCount);
      }
      numbers[numberCount++] = number;
    }
  }

  private void addOther(Object value) {
    widenTo(value);
    overflowed |= others.size() >= limit;
    if (!overflowed) {
      others.add(value);
    }
  }

  private void widenTo(@Nullable Object value) {
    if (value != null) {
      min = min == null || Values.compare(value, min) < 0 ? value : min;
      max = max == null || Values.compare(value, max) > 0 ? value : max;
    }
  }

  private boolean isInt() {
    return column.type().kind() == Type.Kind.INT || column.type().kind() == Type.Kind.DATE;
  }

  private Object typed(Object value) {
    return isInt() ? (Object) ((Long) value).intValue() : value;
  }
}
