package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.encoding.ByteStrings;
import dev.tarn.parquet.encoding.BytesDictionary;
import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.Vector;
import java.util.Arrays;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings. While the dictionary wins, the open page holds only their ids; after that, the
 * strings themselves.
 */
final class BytesBuffer extends ValueBuffer {
  private static final int[] NONE = new int[0];

  /** The dictionary's prospects are judged after each run of this many values. */
  private static final int CHECK_INTERVAL = 512;

  private final @Nullable FixedLength fixedLength;
  private final WriterOptions options;
  private final PageWorkspace workspace;
  private final IdTranslation translation = new IdTranslation();

  private BytesDictionary dictionary = new BytesDictionary();
  private boolean dictionaryLost;
  private boolean dictionaryInUse;

  /** The dictionary has lost, but the open page would be too large without it. */
  private boolean dictionaryEndsWithPage;

  private int valuesSeen;
  private int[] ids = NONE;
  private int idCount;
  private ByteStrings strings = new ByteStrings();

  BytesBuffer(PrimitiveType type, WriterOptions options, PageWorkspace workspace) {
    this.options = options;
    this.workspace = workspace;
    fixedLength = FixedLength.of(type);
  }

  @Override
  void append(Vector vector, int[] rows, int from, int to) {
    BytesVector bytes = (BytesVector) vector;
    if (fixedLength != null) {
      bytes = fixedLength.conform(bytes, rows, from, to);
    }
    int next = from;
    while (next < to && !dictionaryLost) {
      int end = Math.min(to, next + CHECK_INTERVAL);
      appendIds(bytes, rows, next, end);
      judgeDictionary(end - next);
      next = end;
    }
    if (next < to) {
      appendStrings(bytes, rows, next, to);
    }
  }

  @Override
  int count() {
    return idCount + strings.count();
  }

  @Override
  long pageBytes() {
    return 2L * count() + strings.totalBytes() + (dictionaryEndsWithPage ? options.pageBytes() : 0);
  }

  @Override
  int gatherBounds(Statistics<?> bounds) {
    boolean isSigned = fixedLength != null && fixedLength.isDecimal();
    if (dictionaryLost) {
      BytesBounds.gather(strings, null, isSigned, bounds);
    } else {
      BytesBounds.gather(dictionary.entries(), entriesOfPage(), isSigned, bounds);
    }
    return 0;
  }

  @Override
  void addTo(BloomFilterBuilder filter) {
    ByteStrings source = dictionaryLost ? strings : dictionary.entries();
    boolean[] used = dictionaryLost ? null : entriesOfPage();
    for (int i = 0; i < source.count(); i++) {
      if (used == null || used[i]) {
        filter.addBytes(source.data(), source.start(i), source.length(i));
      }
    }
  }

  @Override
  Encoding drainTo(ByteSink out, boolean isWholeChunk) {
    if (!dictionaryLost && isWholeChunk && 2 * dictionary.entries().count() >= idCount) {
      giveUpDictionary();
    }
    Encoding encoding;
    if (dictionaryLost) {
      encoding = writeStrings(out);
    } else {
      encoding = writeIds(ids, idCount, dictionary.entries().count(), out);
      dictionaryInUse = true;
      dictionaryLost = dictionaryEndsWithPage;
    }
    dictionaryEndsWithPage = false;
    idCount = 0;
    strings.clear();
    return encoding;
  }

  @Override
  int writeDictionary(ByteSink out) {
    writePlain(dictionary.entries(), out);
    return dictionary.entries().count();
  }

  @Override
  long dictionaryBytes() {
    return dictionary.entries().totalBytes() + (long) Integer.BYTES * dictionary.entries().count();
  }

  @Override
  long memoryBytes() {
    return (long) ids.length * Integer.BYTES
        + strings.memoryBytes()
        + dictionary.memoryBytes()
        + translation.memoryBytes();
  }

  @Override
  void release() {
    ids = NONE;
    strings = new ByteStrings();
  }

  private void appendIds(BytesVector bytes, int[] rows, int from, int to) {
    if (idCount + to - from > ids.length) {
      ids = Arrays.copyOf(ids, Math.max(idCount + to - from, 2 * ids.length));
    }
    if (!translation.translate(bytes, rows, from, to, dictionary, ids, idCount)) {
      byte[] data = bytes.data();
      int[] starts = bytes.starts();
      int[] lengths = bytes.lengths();
      for (int i = from; i < to; i++) {
        ids[idCount + i - from] = dictionary.idOf(data, starts[rows[i]], lengths[rows[i]]);
      }
    }
    idCount += to - from;
  }

  private void appendStrings(BytesVector bytes, int[] rows, int from, int to) {
    byte[] data = bytes.data();
    int[] starts = bytes.starts();
    int[] lengths = bytes.lengths();
    for (int i = from; i < to; i++) {
      strings.add(data, starts[rows[i]], lengths[rows[i]]);
    }
  }

  private void judgeDictionary(int added) {
    long expectedBytes = dictionaryBytes();
    if (valuesSeen < SAMPLE_VALUES) {
      valuesSeen += added;
      if (valuesSeen >= SAMPLE_VALUES) {
        int distinct = dictionary.entries().count();
        expectedBytes = expectedBytes * estimateDistinct(valuesSeen, distinct) / distinct;
      }
    }
    if (expectedBytes > options.dictionaryBytes() && !dictionaryEndsWithPage) {
      giveUpDictionary();
    }
  }

  private void giveUpDictionary() {
    ByteStrings entries = dictionary.entries();
    long spelledOutBytes = 0;
    for (int i = 0; i < idCount; i++) {
      spelledOutBytes += entries.length(ids[i]);
    }
    if (spelledOutBytes > Math.max(options.pageBytes(), 2 * dictionaryBytes())) {
      dictionaryEndsWithPage = true;
      return;
    }
    for (int i = 0; i < idCount; i++) {
      strings.add(entries.data(), entries.start(ids[i]), entries.length(ids[i]));
    }
    dictionaryLost = true;
    ids = NONE;
    idCount = 0;
    if (!dictionaryInUse) {
      dictionary = new BytesDictionary();
    }
  }

  /** Which of the dictionary's entries the open page uses. */
  private boolean[] entriesOfPage() {
    boolean[] used = new boolean[dictionary.entries().count()];
    for (int i = 0; i < idCount; i++) {
      used[ids[i]] = true;
    }
    return used;
  }

  private Encoding writeStrings(ByteSink out) {
    int count = strings.count();
    if (fixedLength != null || !options.deltaEncodings() || count < FEW_VALUES) {
      writePlain(strings, out);
      return Encoding.PLAIN;
    }
    long[] lengths = workspace.longs(count);
    for (int i = 0; i < count; i++) {
      lengths[i] = strings.length(i);
    }
    workspace.delta.encode(lengths, count, Integer.SIZE, out);
    strings.writeBare(out);
    return Encoding.DELTA_LENGTH_BYTE_ARRAY;
  }

  private void writePlain(ByteStrings values, ByteSink out) {
    if (fixedLength == null) {
      values.writeWithLengths(out);
    } else {
      values.writeBare(out);
    }
  }
}
