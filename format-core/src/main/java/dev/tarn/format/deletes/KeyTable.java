package dev.tarn.format.deletes;

import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.Type;
import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A hash set of keys that are kept in, and probed with, column vectors. NULL equals NULL. Once
 * filled, it may be probed from many threads.
 */
final class KeyTable implements DeleteCache.Decoded {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long NULL_HASH = 0x5BD1E995;
  private static final int BYTES_PER_VALUE = 16;

  private final List<Type> types;
  private final List<Vector> keys;
  private long[] hashes = new long[0];
  private int size;
  private long textBytes;

  /** Open addressing: a key's row plus one, or zero. Kept sparse, since most probes miss. */
  private int[] slots = new int[0];

  KeyTable(List<Type> types) {
    this.types = types;
    this.keys = types.stream().map(Vectors::create).toList();
  }

  void add(List<Vector> columns, int rowCount) {
    int[] rows = IntStream.range(0, rowCount).toArray();
    for (int i = 0; i < keys.size(); i++) {
      keys.get(i).copyFrom(columns.get(i), rows, 0, rowCount, size);
      if (columns.get(i) instanceof BytesVector bytes) {
        textBytes += Arrays.stream(rows).filter(r -> !bytes.isNull(r)).map(bytes::length).sum();
      }
    }
    size += rowCount;
  }

  void addAll(KeyTable other) {
    add(other.keys, other.size);
  }

  /** Ends the filling, and makes the keys findable. */
  KeyTable index() {
    hashes = hash(keys, size);
    slots = new int[Integer.highestOneBit(Math.max(1, size)) * 4];
    for (int row = 0; row < size; row++) {
      int slot = find(hashes[row], keys, row);
      slots[slot] = row + 1;
    }
    return this;
  }

  /** Sets {@code keep[row]} to 0 for each row whose key is in the set, and to 1 for the others. */
  void keepAbsent(List<Vector> columns, int rowCount, byte[] keep) {
    long[] wanted = hash(columns, rowCount);
    for (int row = 0; row < rowCount; row++) {
      keep[row] = (byte) (slots[find(wanted[row], columns, row)] == 0 ? 1 : 0);
    }
  }

  @Override
  public long heapBytes() {
    return textBytes
        + (long) size * (Long.BYTES + BYTES_PER_VALUE * (long) keys.size())
        + (long) slots.length * Integer.BYTES;
  }

  /** The slot that holds the row's key, or the empty one where it belongs. */
  private int find(long hash, List<Vector> columns, int row) {
    int mask = slots.length - 1;
    int slot = (int) (hash >>> 32) & mask;
    while (slots[slot] != 0
        && (hashes[slots[slot] - 1] != hash || !sameKey(slots[slot] - 1, columns, row))) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean sameKey(int own, List<Vector> columns, int row) {
    for (int i = 0; i < keys.size(); i++) {
      if (!Objects.equals(
          Vectors.get(types.get(i), keys.get(i), own),
          Vectors.get(types.get(i), columns.get(i), row))) {
        return false;
      }
    }
    return true;
  }

  private long[] hash(List<Vector> columns, int rowCount) {
    long[] result = new long[rowCount];
    for (int i = 0; i < columns.size(); i++) {
      Vector column = columns.get(i);
      Type type = types.get(i);
      for (int row = 0; row < rowCount; row++) {
        long mixed =
            (result[row] + (column.isNull(row) ? NULL_HASH : hash(type, column, row))) * MULTIPLIER;
        result[row] = (mixed ^ mixed >>> 32) * MULTIPLIER;
      }
    }
    return result;
  }

  private static long hash(Type type, Vector column, int row) {
    if (column instanceof LongVector longs) {
      return longs.get(row);
    } else if (column instanceof IntVector ints) {
      return ints.get(row);
    } else if (column instanceof BytesVector bytes && type.kind() != Type.Kind.DECIMAL) {
      return hash(bytes.data(), bytes.start(row), bytes.length(row));
    }
    // A wide decimal has several encodings, so its bytes will not do.
    return Objects.hashCode(Vectors.get(type, column, row));
  }

  private static long hash(byte[] data, int start, int length) {
    long hash = length;
    int at = start;
    for (int lastWord = start + length - Long.BYTES; at <= lastWord; at += Long.BYTES) {
      hash = Long.rotateLeft((hash ^ Bytes.getLong(data, at)) * MULTIPLIER, 31);
    }
    for (; at < start + length; at++) {
      hash = (hash ^ data[at]) * MULTIPLIER;
    }
    return hash;
  }
}
