package dev.tarn.format.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.format.expression.ColumnBounds;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.filter.Zones;
import dev.tarn.parquet.read.Conversion;
import dev.tarn.parquet.read.Conversions;
import dev.tarn.parquet.read.LeafReader;
import dev.tarn.parquet.read.OldCalendar;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the open row group of a Parquet file says about a column, in the table's type.
 *
 * @param movesTimestamps whether the steps correct an {@link OldCalendar}'s timestamps
 */
record StoredColumn(Type type, LeafReader leaf, List<Conversion> steps, boolean movesTimestamps) {

  /** The bounds of each zone. */
  List<ColumnBounds> boundsOf(Zones zones) {
    Vector lower;
    Vector upper;
    try {
      lower = converted(zones.lower(), zones.count());
      upper = converted(zones.upper(), zones.count());
    } catch (ArithmeticException | NumberFormatException e) {
      // A bound need not be a value that occurs, so it need not fit the type.
      return Collections.nCopies(zones.count(), ColumnBounds.UNKNOWN);
    }
    List<ColumnBounds> bounds = new ArrayList<>(zones.count());
    for (int zone = 0; zone < zones.count(); zone++) {
      bounds.add(
          zones.isAllNull(zone)
              ? ColumnBounds.ALL_NULL
              : new ColumnBounds(
                  bound(lower, zone), bound(upper, zone), zones.mayHaveNull(zone), true, true));
    }
    return bounds;
  }

  /** Every value of the row group, if its dictionary has them all. */
  @Nullable Batch distinctValues() {
    Batch stored = leaf.distinctValues();
    return stored == null
        ? null
        : new Batch(stored.rowCount(), List.of(converted(stored.column(0), stored.rowCount())));
  }

  /** False if the Bloom filter rules out all of these values. */
  boolean mightContainAny(List<Object> values) {
    if (!leaf.hasBloomFilter()) {
      return true;
    }
    boolean widened = steps.equals(List.of(Conversions.INT_TO_LONG)) && type == Primitive.LONG;
    Type physical = widened ? Primitive.INT : type;
    Vector probes = Vectors.create(physical);
    // A filter holds hashes of bytes, and these types have several spellings of one value.
    boolean ambiguous =
        type.isFloatingPoint()
            || type == Primitive.BOOLEAN
            || (type.kind() == Type.Kind.DECIMAL && probes instanceof BytesVector);
    if (ambiguous || !(widened || steps.isEmpty())) {
      return true;
    }
    for (int row = 0; row < values.size(); row++) {
      Vectors.set(physical, probes, row, values.get(row));
    }
    return leaf.mightContainAny(new Batch(values.size(), List.of(probes)));
  }

  private Vector converted(Vector physical, int rowCount) {
    Vector values = physical;
    for (Conversion step : steps) {
      values = step.convert(values, rowCount);
    }
    return values;
  }

  private @Nullable Object bound(Vector bounds, int zone) {
    Object value = Vectors.get(type, bounds, zone);
    // A bound cut in the middle of a character would decode to a string in another place.
    boolean garbled =
        value instanceof String text
            && !Arrays.equals(text.getBytes(UTF_8), ((BytesVector) bounds).toBytes(zone));
    boolean moved =
        movesTimestamps
            && value instanceof Long micros
            && micros < OldCalendar.FIRST_UNMOVED_MICROS;
    return garbled || moved ? null : value;
  }
}
