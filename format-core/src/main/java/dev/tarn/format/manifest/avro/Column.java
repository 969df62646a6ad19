package dev.tarn.format.manifest.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One field of every record in a file: whole numbers, or runs of bytes. It is filled in row order
 * by one thread and never changes afterwards.
 */
public final class Column {
  /** A field that no record has. */
  public static final Column ABSENT = new Column(0);

  private static final long NULL = Long.MIN_VALUE;
  private static final int OBJECT_BYTES = 64;
  private static final int MAX_FIRST_DATA_BYTES = 1 << 20;
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final int expectedRows;

  /** Numbers, or for bytes the offset in the high half and the length in the low half. */
  private long[] values = new long[0];

  /** The value of every row past the end of {@link #values}. */
  private long rest = NULL;

  private byte[] data = new byte[0];
  private int dataLength;

  Column(int expectedRows) {
    this.expectedRows = expectedRows;
  }

  public boolean isNull(int row) {
    return number(row) == NULL;
  }

  public long number(int row) {
    return row < values.length ? values[row] : rest;
  }

  public long numberOr(int row, long fallback) {
    long value = number(row);
    return value == NULL ? fallback : value;
  }

  public @Nullable Long boxed(int row) {
    return isNull(row) ? null : number(row);
  }

  public String string(int row) {
    return new String(data, offset(row), length(row), UTF_8);
  }

  public byte @Nullable [] bytes(int row) {
    return isNull(row) ? null : Arrays.copyOfRange(data, offset(row), offset(row) + length(row));
  }

  /** The row's bytes, not copied. */
  public ByteBuffer buffer(int row) {
    return ByteBuffer.wrap(data, offset(row), length(row));
  }

  /** Reads a row that was kept in Avro's encoding: a record or an array. */
  public Cursor cursor(int row) {
    return new Cursor(data, offset(row), offset(row) + length(row));
  }

  /** Whether a row is known to have the same bytes as the one before it. */
  public boolean repeatsPrevious(int row) {
    return row > 0 && number(row) == number(row - 1);
  }

  /** The row's bytes as a little-endian int or long, or null if they are not {@code width} long. */
  public @Nullable Object littleEndian(int row, int width) {
    if (length(row) != width) {
      return null;
    }
    return width == Long.BYTES
        ? (Object) (long) LONGS.get(data, offset(row))
        : (Object) (int) INTS.get(data, offset(row));
  }

  public long memoryBytes() {
    return OBJECT_BYTES + (long) values.length * Long.BYTES + data.length;
  }

  private int offset(int row) {
    return (int) (number(row) >> 32);
  }

  private int length(int row) {
    return (int) number(row);
  }

  void setNumber(int row, long value) {
    if (row >= values.length) {
      int filled = values.length;
      values = Arrays.copyOf(values, Math.max(expectedRows, 2 * row + 1));
      Arrays.fill(values, filled, values.length, NULL);
    }
    values[row] = value;
  }

  void setBytes(int row, byte[] source, int offset, int length) {
    if (row > 0 && !isNull(row - 1) && repeats(row - 1, source, offset, length)) {
      setNumber(row, number(row - 1));
      return;
    }
    if (length > data.length - dataLength) {
      long guess = Math.min((long) length * expectedRows, MAX_FIRST_DATA_BYTES);
      data = Arrays.copyOf(data, Math.toIntExact(Math.max(guess, 2L * dataLength + length)));
    }
    System.arraycopy(source, offset, data, dataLength, length);
    setNumber(row, (long) dataLength << 32 | length);
    dataLength += length;
  }

  private boolean repeats(int row, byte[] source, int offset, int length) {
    int start = offset(row);
    return length == length(row)
        && Arrays.equals(data, start, start + length, source, offset, offset + length);
  }

  /** Gives back spare room, and keeps only one value if all rows share it. */
  void finish(int rows) {
    if (data.length - dataLength > dataLength / 8) {
      data = Arrays.copyOf(data, dataLength);
    }
    int same = 0;
    while (same < rows && number(same) == number(0)) {
      same++;
    }
    if (same == rows) {
      rest = number(0);
      values = new long[0];
    } else if (values.length > rows) {
      values = Arrays.copyOf(values, rows);
    }
  }
}
