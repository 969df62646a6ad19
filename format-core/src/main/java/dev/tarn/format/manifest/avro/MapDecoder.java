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
  private final AvroField entry;
  private final AvroField key;
  private final AvroField value;
  private final boolean holdsBytes;
  private final Map<Integer, Column> columns = new HashMap<>();

  /** Saves a hash look-up for each value; {@link Column#ABSENT} marks a key that is not wanted. */
  private final @Nullable Column[] bySmallKey = new Column[SMALL_KEYS];

  /** A bit for each key below 64 that is not wanted. */
  private final long skipped;

  MapDecoder(AvroField map, IntPredicate wanted, int expectedRows) {
    this.entry = map.items();
    List<AvroField> pair = AvroField.of(entry.schema());
    this.key = pair.get(0);
    this.wanted = wanted;
    this.expectedRows = expectedRows;
    this.value = pair.get(1);
    this.holdsBytes = value.schema().getType() == Schema.Type.BYTES;
    long unwanted = 0;
    boolean plain = entry.nullBranch() < 0 && key.nullBranch() < 0 && value.nullBranch() < 0;
    for (int id = 0; id < Long.SIZE && plain; id++) {
      unwanted |= wanted.test(id) ? 0 : 1L << id;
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
    if (!entry.readPresence(in)) {
      return;
    }
    Column column = key.readPresence(in) ? columnOf((int) in.readLong()) : Column.ABSENT;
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
