package dev.tarn.spark.rules.rows;

import dev.tarn.parquet.encoding.Bytes;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.ListVector;
import dev.tarn.parquet.vector.MapVector;
import dev.tarn.parquet.vector.RepeatedVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** The encoders of values that have parts. */
final class NestedEncoders {
  private NestedEncoders() {}

  private abstract static class Nested extends ValueEncoder {
    /** The size of a value that is not NULL. */
    abstract int sizeOfValue(int row);

    /** Writes a value that is not NULL, and returns its size. */
    abstract int writeValue(int row, byte[] out, int at);

    @Override
    final int size(int row) {
      return vector().isNull(row) ? 0 : padded(sizeOfValue(row));
    }

    @Override
    final int write(int row, byte[] out, int slot, int base, int used) {
      if (vector().isNull(row)) {
        return 0;
      }
      int size = writeValue(row, out, base + used);
      point(out, slot, used, size);
      return padded(size);
    }
  }

  static final class Structs extends Nested {
    private final ValueEncoder[] fields;
    private final ValueEncoder[] largerFields;
    private final int nullBytes;

    Structs(StructType type) {
      fields =
          Arrays.stream(type.fields())
              .map(field -> of(field.dataType()))
              .toArray(ValueEncoder[]::new);
      largerFields =
          Arrays.stream(fields)
              .filter(field -> !(field instanceof FixedEncoder))
              .toArray(ValueEncoder[]::new);
      nullBytes = UnsafeRow.calculateBitSetWidthInBytes(fields.length);
    }

    @Override
    void show(Vector shown) {
      super.show(shown);
      for (int i = 0; i < fields.length; i++) {
        fields[i].show(((StructVector) shown).field(i));
      }
    }

    @Override
    int sizeOfValue(int row) {
      int size = nullBytes + Long.BYTES * fields.length;
      for (ValueEncoder field : largerFields) {
        size += field.size(row);
      }
      return size;
    }

    @Override
    int writeValue(int row, byte[] out, int at) {
      int used = nullBytes + Long.BYTES * fields.length;
      for (int i = 0; i < fields.length; i++) {
        used += fields[i].writeField(row, out, at, i, at + nullBytes + Long.BYTES * i, at, used);
      }
      return used;
    }
  }

  static final class Lists extends Nested {
    private final ValueEncoder elements;

    Lists(ArrayType type) {
      elements = ofElement(type.elementType());
    }

    @Override
    void show(Vector shown) {
      super.show(shown);
      elements.show(((ListVector) shown).elements());
    }

    @Override
    int sizeOfValue(int row) {
      return arraySize(elements, (RepeatedVector) vector(), row);
    }

    @Override
    int writeValue(int row, byte[] out, int at) {
      return writeArray(elements, (RepeatedVector) vector(), row, out, at);
    }
  }

  /** A map is the size of its array of keys, that array, and its array of values. */
  static final class Maps extends Nested {
    private final ValueEncoder keys;
    private final ValueEncoder values;

    Maps(MapType type) {
      keys = ofElement(type.keyType());
      values = ofElement(type.valueType());
    }

    @Override
    void show(Vector shown) {
      super.show(shown);
      keys.show(((MapVector) shown).keys());
      values.show(((MapVector) shown).values());
    }

    @Override
    int sizeOfValue(int row) {
      RepeatedVector maps = (RepeatedVector) vector();
      return Long.BYTES + arraySize(keys, maps, row) + arraySize(values, maps, row);
    }

    @Override
    int writeValue(int row, byte[] out, int at) {
      RepeatedVector maps = (RepeatedVector) vector();
      int keyBytes = writeArray(keys, maps, row, out, at + Long.BYTES);
      Bytes.putLong(out, at, keyBytes);
      return Long.BYTES + keyBytes + writeArray(values, maps, row, out, at + Long.BYTES + keyBytes);
    }
  }

  /** A variant is the size of its value, the value, and its metadata. */
  static final class Variants extends Nested {
    @Override
    int sizeOfValue(int row) {
      return Integer.BYTES + part(1).length(row) + part(0).length(row);
    }

    @Override
    int writeValue(int row, byte[] out, int at) {
      BytesVector metadata = part(0);
      BytesVector value = part(1);
      int length = value.length(row);
      Bytes.putInt(out, at, length);
      System.arraycopy(value.data(), value.start(row), out, at + Integer.BYTES, length);
      System.arraycopy(
          metadata.data(),
          metadata.start(row),
          out,
          at + Integer.BYTES + length,
          metadata.length(row));
      return sizeOfValue(row);
    }

    private BytesVector part(int index) {
      return (BytesVector) ((StructVector) vector()).field(index);
    }
  }

  private static int arraySize(ValueEncoder elements, RepeatedVector runs, int row) {
    int first = runs.starts()[row];
    int count = runs.lengths()[row];
    int size =
        UnsafeArrayData.calculateHeaderPortionInBytes(count)
            + ValueEncoder.padded(count * elements.elementBytes());
    if (!(elements instanceof FixedEncoder)) {
      for (int i = 0; i < count; i++) {
        size += elements.size(first + i);
      }
    }
    return size;
  }

  /** An array has its number of elements before its null bits. */
  private static int writeArray(
      ValueEncoder elements, RepeatedVector runs, int row, byte[] out, int at) {
    int first = runs.starts()[row];
    int count = runs.lengths()[row];
    int width = elements.elementBytes();
    int header = UnsafeArrayData.calculateHeaderPortionInBytes(count);
    int used = header + ValueEncoder.padded(count * width);
    Bytes.putLong(out, at, count);
    for (int i = 0; i < count; i++) {
      used +=
          elements.writeField(
              first + i, out, at + Long.BYTES, i, at + header + i * width, at, used);
    }
    return used;
  }
}
