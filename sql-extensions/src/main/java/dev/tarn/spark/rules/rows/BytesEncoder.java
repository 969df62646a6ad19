package dev.tarn.spark.rules.rows;

import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;

/** Writes strings and binaries. */
final class BytesEncoder extends ValueEncoder {
  /** Up to this length, copying by words beats calling the system's copy. */
  private static final int SHORT_BYTES = 48;

  private byte[] data = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  @Override
  void show(Vector shown) {
    super.show(shown);
    BytesVector bytes = (BytesVector) shown;
    data = bytes.data();
    starts = bytes.starts();
    lengths = bytes.lengths();
  }

  @Override
  int size(int row) {
    return vector().isNull(row) ? 0 : padded(lengths[row]);
  }

  @Override
  void addSizes(int[] sizes, int rowCount) {
    int[] given = lengths;
    if (vector().mayHaveNulls()) {
      boolean[] nulls = vector().nulls();
      for (int row = 0; row < rowCount; row++) {
        sizes[row] += nulls[row] ? 0 : padded(given[row]);
      }
      return;
    }
    for (int row = 0; row < rowCount; row++) {
      sizes[row] += padded(given[row]);
    }
  }

  @Override
  int write(int row, byte[] out, int slot, int base, int used) {
    if (vector().isNull(row)) {
      return 0;
    }
    point(out, slot, used, lengths[row]);
    copy(data, starts[row], lengths[row], out, base + used);
    return padded(lengths[row]);
  }

  @Override
  void writeColumn(RowBlock block, int column, int slot) {
    byte[] out = block.bytes;
    int[] bases = block.starts;
    int[] used = block.used;
    boolean[] nulls = vector().nulls();
    for (int row = block.from, to = block.to; row < to; row++) {
      int base = bases[row];
      if (nulls[row]) {
        setBit(out, base, column);
      } else {
        int length = lengths[row];
        int offset = used[row];
        used[row] = offset + padded(length);
        point(out, base + slot, offset, length);
        copy(data, starts[row], length, out, base + offset);
      }
    }
  }

  private static void copy(byte[] from, int start, int length, byte[] out, int at) {
    if (length > SHORT_BYTES || length == 0 || start + length > from.length - Long.BYTES) {
      System.arraycopy(from, start, out, at, length);
      return;
    }
    int last = length - 1 & -Long.BYTES;
    if (last > 0) {
      Bytes.putLong(out, at, Bytes.getLong(from, start));
      if (last > Long.BYTES) {
        System.arraycopy(from, start, out, at, last);
      }
    }
    long mask = -1L >>> -length * Byte.SIZE;
    Bytes.putLong(out, at + last, Bytes.getLong(from, start + last) & mask);
  }

  /** Writes decimals of over 18 digits, as their fewest big-endian bytes. */
  static final class WideDecimals extends ValueEncoder {
    private static final int FIELD_BYTES = 16;

    /** A field, unlike an array's element, has room for any value, even while it is NULL. */
    private final boolean isField;

    WideDecimals(boolean isField) {
      this.isField = isField;
    }

    @Override
    int size(int row) {
      if (isField) {
        return FIELD_BYTES;
      }
      return vector().isNull(row) ? 0 : padded(fewestBytes(row));
    }

    @Override
    int write(int row, byte[] out, int slot, int base, int used) {
      BytesVector values = (BytesVector) vector();
      if (!values.isNull(row)) {
        int length = fewestBytes(row);
        point(out, slot, used, length);
        int end = values.start(row) + values.length(row);
        System.arraycopy(values.data(), end - length, out, base + used, length);
      } else if (isField) {
        point(out, slot, used, 0);
      }
      return size(row);
    }

    private int fewestBytes(int row) {
      BytesVector values = (BytesVector) vector();
      byte[] data = values.data();
      int at = values.start(row);
      int end = at + values.length(row);
      while (at + 1 < end && data[at] == data[at + 1] >> 7) {
        at++;
      }
      if (end - at > FIELD_BYTES) {
        throw new ArithmeticException("A stored decimal has more digits than its type allows");
      }
      return end - at;
    }
  }
}
