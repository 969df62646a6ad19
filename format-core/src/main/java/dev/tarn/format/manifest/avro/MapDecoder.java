package dev.tarn.format.manifest.avro;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Turns an array of int keys and their values into a column for each key that is wanted. */
@SuppressWarnings("ReferenceEquality")
final class MapDecoder {
  private static final int SMALL_KEYS = 128;

  private final IntPredicate wanted;
  private final int expectedRows;
  private final AvroField value;
  private final boolean holdsBytes;
  private final Map<Integer, Column> columns = new HashMap<>();

  /** Saves a hash look-up for each value; {@link Column#ABSENT} marks a key that is not wanted. */
  private final @Nullable Column[] bySmallKey = new Column[SMALL_KEYS];

  /** A bit for each key below 64 that is not wanted. */
  private final long skipped;

  MapDecoder(AvroField map, IntPredicate wanted, int expectedRows) {
    List<AvroField> pair = AvroField.of(map.schema().getElementType());
    this.wanted = wanted;
    this.expectedRows = expectedRows;
    this.value = pair.get(1);
    this.holdsBytes = value.schema().getType() == Schema.Type.BYTES;
    long unwanted = 0;
    for (int key = 0; key < Long.SIZE && value.nullBranch() < 0; key++) {
      unwanted |= wanted.test(key) ? 0 : 1L << key;
    }
    this.skipped = unwanted;
  }

  void decode(Cursor in, int row) {
    for (int count = in.readItemCount(); count > 0; count = in.readItemCount()) {
      for (int i = 0; i < count; i++) {
        i += in.skipPairs(count - i, skipped, holdsBytes);
        if (i < count) {
          decodePair(in, row);
        }
      }
    }
  }

  private void decodePair(Cursor in, int row) {
    Column column = columnOf((int) in.readLong());
    if (!value.readPresence(in)) {
      return;
    }
    if (column == Column.ABSENT) {
      value.skipValue(in);
    } else if (holdsBytes) {
      int length = in.readLength();
      column.setBytes(row, in.data, in.position, length);
      in.position += length;
    } else {
      column.setNumber(row, in.readLong());
    }
  }

  private Column columnOf(int key) {
    boolean small = key >= 0 && key < SMALL_KEYS;
    Column column = small ? bySmallKey[key] : null;
    if (column == null) {
      column =
          wanted.test(key)
              ? columns.computeIfAbsent(key, unused -> new Column(expectedRows))
              : Column.ABSENT;
      if (small) {
        bySmallKey[key] = column;
      }
    }
    return column;
  }

  Map<Integer, Column> columns() {
    return columns;
  }
}
