package dev.tarn.spark.vector;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.parquet.read.Conversions;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The view of strings, binaries and wide decimals. */
final class BytesView extends VectorView {
  private static final long LONG_DECIMAL_LIMIT = 1_000_000_000_000_000_000L;

  private byte[] data = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  /** If set, {@link #starts} and {@link #lengths} are those of a dictionary. */
  private int @Nullable [] ids;

  BytesView(DataType sparkType) {
    super(sparkType);
  }

  @Override
  void showValues(Vector vector) {
    BytesVector bytes = (BytesVector) vector;
    data = bytes.data();
    BytesVector dictionary = bytes.dictionary();
    ids = dictionary == null ? null : bytes.ids();
    starts = (dictionary == null ? bytes : dictionary).starts();
    lengths = (dictionary == null ? bytes : dictionary).lengths();
  }

  private int sliceOf(int row) {
    return ids == null ? row : ids[row];
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    int slice = sliceOf(row);
    return isNullAt(row) ? null : UTF8String.fromBytes(data, starts[slice], lengths[slice]);
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    int slice = sliceOf(row);
    return isNullAt(row)
        ? null
        : Arrays.copyOfRange(data, starts[slice], starts[slice] + lengths[slice]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    int slice = sliceOf(row);
    if (Conversions.fitsLong(data, starts[slice], lengths[slice])) {
      long unscaled = Conversions.fromBigEndian(data, starts[slice], lengths[slice]);
      if (unscaled > -LONG_DECIMAL_LIMIT && unscaled < LONG_DECIMAL_LIMIT) {
        return Decimal.createUnsafe(unscaled, precision, scale);
      }
    }
    BigInteger unscaled = new BigInteger(data, starts[slice], lengths[slice]);
    return Decimal.apply(new BigDecimal(unscaled, scale), precision, scale);
  }

  /** The view of UUIDs, which Spark knows as their text. */
  static final class Uuids extends VectorView {
    private static final int[] TEXT_OFFSETS = {
      0, 2, 4, 6, 9, 11, 14, 16, 19, 21, 24, 26, 28, 30, 32, 34
    };
    private static final byte[] DIGITS = "0123456789abcdef".getBytes(US_ASCII);
    private static final byte[] DASHES = "-".repeat(36).getBytes(US_ASCII);

    private BytesVector uuids = new BytesVector();

    Uuids(DataType sparkType) {
      super(sparkType);
    }

    @Override
    void showValues(Vector vector) {
      uuids = (BytesVector) vector;
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
      if (isNullAt(row)) {
        return null;
      }
      byte[] text = DASHES.clone();
      int start = uuids.start(row);
      for (int i = 0; i < TEXT_OFFSETS.length; i++) {
        byte next = uuids.data()[start + i];
        text[TEXT_OFFSETS[i]] = DIGITS[next >>> 4 & 0xF];
        text[TEXT_OFFSETS[i] + 1] = DIGITS[next & 0xF];
      }
      return UTF8String.fromBytes(text);
    }
  }
}
