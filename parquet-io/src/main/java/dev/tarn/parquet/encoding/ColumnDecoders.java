package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.ParquetDecodingException;

/** Makes the decoder for each page of one column. Each ends when the next is made. */
public final class ColumnDecoders {
  private final Type type;
  private final int width;
  private final IntVector idScratch = new IntVector();
  private byte[] byteScratch = new byte[0];

  /** Decoders of a physical type; {@code typeLength} counts for FIXED_LEN_BYTE_ARRAY only. */
  public ColumnDecoders(Type type, int typeLength) {
    this.type = type;
    this.width =
        switch (type) {
          case BOOLEAN -> 1;
          case INT32, FLOAT, BYTE_ARRAY -> 4;
          case INT64, DOUBLE -> 8;
          case INT96 -> 12;
          case FIXED_LEN_BYTE_ARRAY -> typeLength;
        };
  }

  /** The vector that a physical type is decoded into. */
  public static Vector newVector(Type type) {
    return switch (type) {
      case BOOLEAN -> new BooleanVector();
      case INT32 -> new IntVector();
      case INT64 -> new LongVector();
      case FLOAT -> new FloatVector();
      case DOUBLE -> new DoubleVector();
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new BytesVector();
    };
  }

  /** How many bytes a PLAIN value has; for BYTE_ARRAY, at least. */
  public int width() {
    return width;
  }

  /** Decodes a dictionary page into a vector of its own, which may view the page. */
  public Vector readDictionary(ByteCursor page, int entryCount) {
    long room = type == Type.BOOLEAN ? 8L * page.remaining() : page.remaining() / width;
    if (entryCount < 0 || entryCount > room) {
      throw new ParquetDecodingException(
          "a dictionary of %d bytes claims %d entries".formatted(page.remaining(), entryCount));
    }
    Vector entries = newVector(type);
    entries.ensureCapacity(entryCount);
    plain(page, entryCount).read(entries, 0, entryCount);
    return entries;
  }

  /** The decoder of a page of ids. */
  public ValueDecoder forIds(ByteCursor page, Vector entries, int entryCount) {
    HybridDecoder ids = new HybridDecoder(page, page.readByte());
    return new DictionaryDecoder(ids, entries, entryCount, idScratch);
  }

  /** The decoder of a page of {@code valueCount} values that needs no dictionary. */
  public ValueDecoder forValues(Encoding encoding, ByteCursor page, int valueCount) {
    boolean binary = type == Type.BYTE_ARRAY;
    if (encoding == Encoding.PLAIN) {
      return plain(page, valueCount);
    } else if (encoding == Encoding.RLE && type == Type.BOOLEAN) {
      return BooleanDecoder.runLength(page, valueCount, scratch(valueCount));
    } else if (encoding == Encoding.DELTA_BINARY_PACKED
        && (type == Type.INT32 || type == Type.INT64)) {
      return new DeltaDecoder(page);
    } else if (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY && binary) {
      return new SliceDecoder.Measured(page);
    } else if (encoding == Encoding.DELTA_BYTE_ARRAY
        && (binary || type == Type.FIXED_LEN_BYTE_ARRAY)) {
      return new PrefixDecoder(page);
    } else if (encoding == Encoding.BYTE_STREAM_SPLIT && !binary && type != Type.BOOLEAN) {
      return new SplitDecoder(page, width, valueCount, this::scratch);
    }
    throw new ParquetDecodingException("a page of %s is encoded as %s".formatted(type, encoding));
  }

  private ValueDecoder plain(ByteCursor page, int valueCount) {
    return switch (type) {
      case BOOLEAN -> BooleanDecoder.plain(page, valueCount, scratch(valueCount));
      case INT32, INT64, FLOAT, DOUBLE -> new PlainDecoder(page, width);
      case BYTE_ARRAY -> new SliceDecoder.Prefixed(page);
      case INT96, FIXED_LEN_BYTE_ARRAY -> new SliceDecoder.Fixed(page, width);
    };
  }

  private byte[] scratch(int length) {
    if (byteScratch.length - Bytes.PADDING < length) {
      byteScratch = new byte[Math.addExact(length, Bytes.PADDING)];
    }
    return byteScratch;
  }
}
