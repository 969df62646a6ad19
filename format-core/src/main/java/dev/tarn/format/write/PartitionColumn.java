package dev.tarn.format.write;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.partition.Bucket;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.partition.TimeTransform;
import dev.tarn.format.partition.Transform;
import dev.tarn.format.partition.Truncate;
import dev.tarn.format.read.Vectors;
import dev.tarn.format.schema.DecimalType;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.schema.Type;
import dev.tarn.format.schema.Values;
import dev.tarn.parquet.encoding.BytesDictionary;
import dev.tarn.parquet.encoding.LongDictionary;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One field of a partition spec, applied to batches: it numbers the values that it gives. */
final class PartitionColumn {
  private final String name;
  private final String tableLocation;
  private final Transform transform;
  private final Type sourceType;

  /** The source's position in the batch, then in each struct on the way to it. */
  private final int[] positions;

  private final LongDictionary numbers = new LongDictionary();
  private final BytesDictionary strings = new BytesDictionary();

  PartitionColumn(PartitionField field, WriteTarget target) {
    List<Field> path = target.schema().path(field.sourceId());
    if (path.isEmpty()) {
      throw new TarnException(
          ErrorCode.COLUMN_NOT_FOUND,
          "Cannot write to the table at %s: the column of its partition field '%s' is gone. Drop that partition field first."
              .formatted(target.tableLocation(), field.name()));
    }
    name = field.name();
    tableLocation = target.tableLocation();
    transform = field.transform();
    positions = new int[path.size()];
    Type parent = target.schema().asStruct();
    for (int i = 0; i < positions.length; i++) {
      positions[i] = ((StructType) parent).indexOf(path.get(i).id());
      parent = path.get(i).type();
    }
    sourceType = parent;
  }

  /**
   * Gives rows the same code exactly if they have the same partition value, and null 0.
   *
   * @param keys scratch space
   * @return a number above every code so far
   */
  int number(Batch batch, long[] keys, int[] codes) {
    Vector source = source(batch);
    int rowCount = batch.rowCount();
    if (source instanceof BytesVector bytes) {
      for (int row = 0; row < rowCount; row++) {
        codes[row] = bytes.isNull(row) ? 0 : 1 + idOf(bytes, row);
      }
    } else {
      widen(source, rowCount, keys);
      transform(keys, rowCount, source instanceof IntVector);
      numbers.encode(keys, 0, rowCount, codes);
      boolean[] nulls = source.nulls();
      for (int row = 0; row < rowCount; row++) {
        codes[row] = nulls[row] ? 0 : 1 + codes[row];
      }
    }
    return 1 + numbers.size() + strings.entries().count();
  }

  /** One row's partition value. */
  @Nullable Object value(Batch batch, int row) {
    Vector source = source(batch);
    if (source instanceof BytesVector bytes && !bytes.isNull(row) && hashesBytes()) {
      return bucketOf(bytes, row);
    }
    Object value = transform.apply(sourceType, Vectors.get(sourceType, source, row));
    if (value instanceof String text && source instanceof BytesVector bytes) {
      checkSpelledAlike(text, bytes, row);
    }
    return value;
  }

  /** Manifests hold partition values as text, so bytes that are not UTF-8 would be lost. */
  private void checkSpelledAlike(String text, BytesVector bytes, int row) {
    byte[] stored = Arrays.copyOf(bytes.toBytes(row), keptLength(bytes, row));
    if (!Arrays.equals(stored, text.getBytes(StandardCharsets.UTF_8))) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write to the table at %s: the value '%s' of its partition field '%s' is not valid UTF-8. Mend it with make_valid_utf8, or use a BINARY column."
              .formatted(tableLocation, text, name));
    }
  }

  private Vector source(Batch batch) {
    Vector vector = batch.column(positions[0]);
    for (int i = 1; i < positions.length; i++) {
      vector = ((StructVector) vector).field(positions[i]);
    }
    return vector;
  }

  private boolean hashesBytes() {
    return transform instanceof Bucket && !(sourceType instanceof DecimalType);
  }

  private int bucketOf(BytesVector bytes, int row) {
    return ((Bucket) transform).ofBytes(bytes.data(), bytes.start(row), bytes.length(row));
  }

  private int idOf(BytesVector bytes, int row) {
    if (hashesBytes()) {
      return numbers.idOf(bucketOf(bytes, row));
    }
    if (sourceType instanceof DecimalType) {
      Object value = transform.apply(sourceType, Vectors.get(sourceType, bytes, row));
      Type type = transform.resultType(sourceType);
      byte[] key = Values.toArray(Values.toBytes(type, Objects.requireNonNull(value)));
      return strings.idOf(key, 0, key.length);
    }
    return strings.idOf(bytes.data(), bytes.start(row), keptLength(bytes, row));
  }

  private int keptLength(BytesVector bytes, int row) {
    int length = bytes.length(row);
    if (transform instanceof Truncate truncate) {
      length =
          sourceType == Primitive.STRING
              ? truncate.utf8Length(bytes.data(), bytes.start(row), length)
              : Math.min(length, truncate.width());
    }
    return length;
  }

  private void transform(long[] keys, int count, boolean isNarrow) {
    boolean isNanos =
        sourceType == Primitive.TIMESTAMP_NS || sourceType == Primitive.TIMESTAMPTZ_NS;
    for (int row = 0; isNanos && !transform.equals(Transform.identity()) && row < count; row++) {
      keys[row] = Math.floorDiv(keys[row], Values.NANOS_PER_MICRO);
    }
    if (transform instanceof TimeTransform time) {
      for (int row = 0; row < count; row++) {
        keys[row] = isNarrow ? time.ofDays((int) keys[row]) : time.ofMicros(keys[row]);
      }
    } else if (transform instanceof Bucket bucket) {
      boolean isDecimal = sourceType instanceof DecimalType;
      for (int row = 0; row < count; row++) {
        keys[row] = isDecimal ? bucket.ofUnscaled(keys[row]) : bucket.ofLong(keys[row]);
      }
    } else if (transform instanceof Truncate truncate) {
      for (int row = 0; row < count; row++) {
        keys[row] = truncate.ofLong(keys[row]);
      }
    }
  }

  /** Copies values as longs. What lies under a null is stale, and must not become a key. */
  private static void widen(Vector source, int count, long[] keys) {
    for (int row = 0; row < count; row++) {
      keys[row] = source.isNull(row) ? 0 : bits(source, row);
    }
  }

  private static long bits(Vector source, int row) {
    if (source instanceof IntVector ints) {
      return ints.get(row);
    } else if (source instanceof LongVector longs) {
      return longs.get(row);
    } else if (source instanceof FloatVector floats) {
      return Float.floatToIntBits(floats.get(row));
    } else if (source instanceof DoubleVector doubles) {
      return Double.doubleToLongBits(doubles.get(row));
    }
    return ((BooleanVector) source).get(row) ? 1 : 0;
  }
}
