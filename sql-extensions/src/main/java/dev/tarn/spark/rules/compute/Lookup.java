package dev.tarn.spark.rules.compute;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.MapVector;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.ElementAt;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetMapValue;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The element of a list at a fixed place, or the value of a map for a fixed key. */
final class Lookup implements Extraction {
  private static final int ABSENT = -1;

  private final Expression expression;
  private final Extraction collection;
  private final Search search;
  private int[] entries = new int[0];
  private @Nullable Vector picked;

  /** Which of the entries from {@code start} up to {@code end} is wanted, or {@link #ABSENT}. */
  private interface Search {
    int find(RepeatedVector collections, int start, int end);
  }

  private Lookup(Expression expression, Extraction collection, Search search) {
    this.expression = expression;
    this.collection = collection;
    this.search = search;
  }

  static Optional<Extraction> of(Expression expression) {
    boolean looksUp =
        expression instanceof GetArrayItem
            || expression instanceof GetMapValue
            || (expression instanceof ElementAt at && at.defaultValueOutOfBound().isEmpty());
    if (!looksUp || !(expression.children().last() instanceof Literal wanted)) {
      return Optional.empty();
    }
    Expression collection = expression.children().head();
    Search search =
        collection.dataType() instanceof MapType map
            ? byKey(map.keyType(), wanted.value())
            : byPlace(wanted.value(), expression instanceof ElementAt);
    return search == null
        ? Optional.empty()
        : Extraction.of(collection).map(values -> new Lookup(expression, values, search));
  }

  private static @Nullable Search byPlace(@Nullable Object place, boolean countsFromOne) {
    if (!(place instanceof Integer number) || (countsFromOne ? number == 0 : number < 0)) {
      return null;
    } else if (number < 0) {
      return (lists, start, end) -> end + number >= start ? end + number : ABSENT;
    }
    int index = countsFromOne ? number - 1 : number;
    return (lists, start, end) -> index < end - start ? start + index : ABSENT;
  }

  private static @Nullable Search byKey(DataType type, @Nullable Object key) {
    if (key instanceof UTF8String text && type.equals(DataTypes.StringType)) {
      byte[] bytes = text.getBytes();
      return (maps, start, end) -> find((BytesVector) ((MapVector) maps).keys(), start, end, bytes);
    } else if (key instanceof Integer || key instanceof Long) {
      long number = ((Number) key).longValue();
      return (maps, start, end) -> find(((MapVector) maps).keys(), start, end, number);
    }
    return null;
  }

  private static int find(BytesVector keys, int start, int end, byte[] key) {
    for (int entry = start; entry < end; entry++) {
      int at = keys.start(entry);
      if (keys.length(entry) == key.length
          && Arrays.equals(keys.data(), at, at + key.length, key, 0, key.length)) {
        return entry;
      }
    }
    return ABSENT;
  }

  private static int find(Vector keys, int start, int end, long key) {
    for (int entry = start; entry < end; entry++) {
      if ((keys instanceof IntVector ints ? ints.get(entry) : ((LongVector) keys).get(entry))
          == key) {
        return entry;
      }
    }
    return ABSENT;
  }

  @Override
  public Vector from(ColumnarBatch batch) {
    RepeatedVector collections = (RepeatedVector) collection.from(batch);
    int rowCount = batch.numRows();
    if (entries.length < rowCount) {
      entries = new int[rowCount];
    }
    int[] starts = collections.starts();
    int[] lengths = collections.lengths();
    boolean failsIfAbsent = collections instanceof ListVector && failsOnError();
    for (int row = 0; row < rowCount; row++) {
      if (collections.isNull(row)) {
        entries[row] = ABSENT;
        continue;
      }
      entries[row] = search.find(collections, starts[row], starts[row] + lengths[row]);
      if (failsIfAbsent && entries[row] == ABSENT) {
        // This throws Spark's own error.
        expression.eval(batch.getRow(row));
      }
    }
    return pick(collections.children().get(collections.children().size() - 1), rowCount);
  }

  private boolean failsOnError() {
    return expression instanceof ElementAt at
        ? at.failOnError()
        : ((GetArrayItem) expression).failOnError();
  }

  private Vector pick(Vector values, int rowCount) {
    if (picked == null) {
      picked = values.emptyLike();
    }
    if (values instanceof RepeatedVector || values instanceof StructVector) {
      copyFound(values, picked, rowCount);
    } else {
      pickScalars(values, picked, rowCount);
    }
    for (int row = 0; row < rowCount; row++) {
      if (entries[row] == ABSENT) {
        setNull(picked, row);
      }
    }
    return picked;
  }

  /** A nested value may be of any size, so none is copied to stand under a NULL. */
  private void copyFound(Vector values, Vector out, int rowCount) {
    out.reset();
    out.ensureCapacity(rowCount);
    int from = 0;
    for (int row = 0; row <= rowCount; row++) {
      if (row == rowCount || entries[row] == ABSENT) {
        if (from < row) {
          out.copyFrom(values, entries, from, row, from);
        }
        from = row + 1;
      }
    }
  }

  /** The first entry, which exists if any was found, stands under each NULL. */
  private void pickScalars(Vector values, Vector out, int rowCount) {
    int[] rows = new int[rowCount];
    boolean anyFound = false;
    for (int row = 0; row < rowCount; row++) {
      rows[row] = Math.max(entries[row], 0);
      anyFound |= entries[row] != ABSENT;
    }
    if (anyFound) {
      out.pick(values, rows, rowCount);
    } else {
      out.reset();
      out.ensureCapacity(rowCount);
    }
  }

  private static void setNull(Vector vector, int row) {
    if (vector instanceof StructVector struct) {
      struct.setNullWithFields(row);
    } else {
      vector.setNull(row);
    }
  }
}
