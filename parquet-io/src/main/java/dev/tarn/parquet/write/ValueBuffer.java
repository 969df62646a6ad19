package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.encoding.RleEncoder;
import dev.tarn.parquet.vector.Vector;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;

/** The non-null values of one column's open page, and the dictionary of its open chunk. */
abstract sealed class ValueBuffer permits NumberBuffer, BytesBuffer {
  /** How many values show whether a dictionary has a chance. */
  static final int SAMPLE_VALUES = 2048;

  /** On fewer values, a dictionary's or a delta block's overhead outweighs what it saves. */
  static final int FEW_VALUES = 64;

  /** Adds {@code rows[from..to)} of a vector, none of them null. */
  abstract void append(Vector vector, int[] rows, int from, int to);

  abstract int count();

  /** About how large the open page's values are before compression. */
  abstract long pageBytes();

  /** Widens {@code bounds} to the open page's values, and returns how many NaNs it left out. */
  abstract int gatherBounds(Statistics<?> bounds);

  abstract void addTo(BloomFilterBuilder filter);

  /**
   * Appends the open page's values and forgets them.
   *
   * @param isWholeChunk whether the chunk has no other page
   */
  abstract Encoding drainTo(ByteSink out, boolean isWholeChunk);

  /** Appends the dictionary that this chunk's pages refer to, and returns its entry count. */
  abstract int writeDictionary(ByteSink out);

  /** The size of the dictionary so far. */
  abstract long dictionaryBytes();

  abstract long memoryBytes();

  /** Frees the page's buffers, which must be drained. */
  abstract void release();

  /**
   * About how many distinct values a column has, from the repeats in a sample. Among n draws from N
   * equally likely values, n²/2N repeat an earlier one.
   */
  static long estimateDistinct(int sampled, int distinct) {
    if (2 * distinct <= sampled) {
      return distinct;
    }
    return (long) sampled * distinct / Math.max(1, 2 * (sampled - distinct));
  }

  static Encoding writeIds(int[] ids, int count, int dictionarySize, ByteSink out) {
    int width = RleEncoder.widthOf(Math.max(1, dictionarySize - 1));
    out.writeByte(width);
    RleEncoder.encode(ids, count, width, out);
    return Encoding.RLE_DICTIONARY;
  }
}
