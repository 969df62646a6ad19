package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.encoding.LongDictionary;
import dev.tarn.parquet.encoding.RleEncoder;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.DoubleVector;
import dev.tarn.parquet.vector.FloatVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.LongVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Booleans, integers and floating-point numbers, all held as the longs of their bits. */
final class NumberBuffer extends ValueBuffer {
  private static final long[] NONE = new long[0];

  /** A dictionary this small stays in the reader's cache, and lets it skip whole row groups. */
  private static final int SMALL_DICTIONARY = 4096;

  private static final int TINY_DICTIONARY = 256;

  private final PrimitiveTypeName type;
  private final int widthBytes;
  private final boolean mayUseDeltas;
  private final int maxDictionaryEntries;
  private final PageWorkspace workspace;

  private long[] values = NONE;
  private int count;
  private @Nullable LongDictionary dictionary;
  private boolean dictionaryLost;

  /** How many of the dictionary's entries were there when the last page that uses it ended. */
  private int entriesInUse;

  NumberBuffer(PrimitiveTypeName type, WriterOptions options, PageWorkspace workspace) {
    this.type = type;
    this.workspace = workspace;
    widthBytes = type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE ? 8 : 4;
    mayUseDeltas =
        options.deltaEncodings()
            && (type == PrimitiveTypeName.INT32 || type == PrimitiveTypeName.INT64);
    maxDictionaryEntries = options.dictionaryBytes() / widthBytes;
  }

  @Override
  void append(Vector vector, int[] rows, int from, int to) {
    if (count + to - from > values.length) {
      values = Arrays.copyOf(values, Math.max(count + to - from, 2 * values.length));
    }
    long[] target = values;
    int shift = count - from;
    switch (type) {
      case INT32 -> gather(((IntVector) vector).values(), rows, from, to, target, shift);
      case INT64 -> gather(((LongVector) vector).values(), rows, from, to, target, shift);
      case FLOAT -> gather(((FloatVector) vector).values(), rows, from, to, target, shift);
      case DOUBLE -> gather(((DoubleVector) vector).values(), rows, from, to, target, shift);
      default -> gather(((BooleanVector) vector).values(), rows, from, to, target, shift);
    }
    count += to - from;
  }

  @Override
  int count() {
    return count;
  }

  @Override
  long pageBytes() {
    return (long) count * widthBytes;
  }

  @Override
  int gatherBounds(Statistics<?> bounds) {
    return NumberBounds.gather(type, values, count, bounds);
  }

  @Override
  void addTo(BloomFilterBuilder filter) {
    for (int i = 0; i < count; i++) {
      filter.addNumber(values[i], widthBytes);
    }
  }

  @Override
  Encoding drainTo(ByteSink out, boolean isWholeChunk) {
    Encoding encoding =
        type == PrimitiveTypeName.BOOLEAN ? writeBooleans(out) : writeNumbers(out, isWholeChunk);
    count = 0;
    return encoding;
  }

  @Override
  int writeDictionary(ByteSink out) {
    out.writeNumbers(dictionary == null ? NONE : dictionary.entries(), entriesInUse, widthBytes);
    return entriesInUse;
  }

  @Override
  long dictionaryBytes() {
    return (long) entriesInUse * widthBytes;
  }

  @Override
  long memoryBytes() {
    return (long) values.length * Long.BYTES + (dictionary == null ? 0 : dictionary.memoryBytes());
  }

  @Override
  void release() {
    values = NONE;
  }

  private Encoding writeBooleans(ByteSink out) {
    int[] bits = workspace.ints(count);
    for (int i = 0; i < count; i++) {
      bits[i] = (int) values[i];
    }
    RleEncoder.pack(bits, 0, count, 1, out);
    return Encoding.PLAIN;
  }

  private Encoding writeNumbers(ByteSink out, boolean isWholeChunk) {
    if (!dictionaryLost && !(isWholeChunk && count < FEW_VALUES)) {
      int[] ids = workspace.ints(count);
      if (lookUp(ids, isWholeChunk)) {
        return writeIds(ids, count, entriesInUse, out);
      }
      dictionaryLost = true;
      dictionary = entriesInUse == 0 ? null : dictionary;
    }
    if (mayUseDeltas && count >= FEW_VALUES) {
      workspace.delta.encode(values, count, 8 * widthBytes, out);
      return Encoding.DELTA_BINARY_PACKED;
    }
    out.writeNumbers(values, count, widthBytes);
    return Encoding.PLAIN;
  }

  /** Finds the page's ids, unless the dictionary loses to the other encodings on the way. */
  private boolean lookUp(int[] ids, boolean isWholeChunk) {
    if (dictionary == null) {
      dictionary = new LongDictionary();
    }
    int sampled = Math.min(count, SAMPLE_VALUES);
    dictionary.encode(values, 0, sampled, ids);
    if (entriesInUse == 0 && loses(estimateDistinct(sampled, dictionary.size()), sampled)) {
      return false;
    }
    dictionary.encode(values, sampled, count, ids);
    if (loses(dictionary.size(), sampled) || (isWholeChunk && 2 * dictionary.size() > count)) {
      return false;
    }
    entriesInUse = dictionary.size();
    return true;
  }

  private boolean loses(long distinct, int sampled) {
    if (distinct > maxDictionaryEntries) {
      return true;
    }
    if (!mayUseDeltas || distinct <= TINY_DICTIONARY || sampled < FEW_VALUES) {
      return false;
    }
    int idBits = RleEncoder.widthOf((int) distinct);
    int deltaBits = workspace.delta.estimateBits(values, sampled, 8 * widthBytes);
    return deltaBits <= (distinct <= SMALL_DICTIONARY ? idBits - 2 : idBits + 3);
  }

  private static void gather(int[] source, int[] rows, int from, int to, long[] out, int shift) {
    for (int i = from; i < to; i++) {
      out[i + shift] = source[rows[i]];
    }
  }

  private static void gather(long[] source, int[] rows, int from, int to, long[] out, int shift) {
    for (int i = from; i < to; i++) {
      out[i + shift] = source[rows[i]];
    }
  }

  private static void gather(float[] source, int[] rows, int from, int to, long[] out, int shift) {
    for (int i = from; i < to; i++) {
      out[i + shift] = Float.floatToIntBits(source[rows[i]]);
    }
  }

  private static void gather(double[] source, int[] rows, int from, int to, long[] out, int shift) {
    for (int i = from; i < to; i++) {
      out[i + shift] = Double.doubleToLongBits(source[rows[i]]);
    }
  }

  private static void gather(
      boolean[] source, int[] rows, int from, int to, long[] out, int shift) {
    for (int i = from; i < to; i++) {
      out[i + shift] = source[rows[i]] ? 1 : 0;
    }
  }
}
