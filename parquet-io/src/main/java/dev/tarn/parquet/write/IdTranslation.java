package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.BytesDictionary;
import dev.tarn.parquet.vector.BytesVector;
import org.jspecify.annotations.Nullable;

/** Maps the ids of an input's dictionary to those of the file's, so each string is hashed once. */
final class IdTranslation {
  /** Above this, clearing the map for each new input dictionary may cost more than it saves. */
  private static final int MAX_ENTRIES = 1 << 14;

  private @Nullable BytesVector source;

  /** By the input's id: the file's id plus one, or 0 until it is needed. */
  private int[] known = new int[0];

  /** Stores the file's ids from {@code out[at]} on, or returns false if the input has no ids. */
  @SuppressWarnings("ReferenceEquality")
  boolean translate(
      BytesVector input, int[] rows, int from, int to, BytesDictionary target, int[] out, int at) {
    BytesVector entries = input.dictionary();
    if (entries == null || input.dictionarySize() > MAX_ENTRIES) {
      return false;
    }
    if (entries != source || known.length != input.dictionarySize()) {
      source = entries;
      known = new int[input.dictionarySize()];
    }
    int[] inputIds = input.ids();
    int[] map = known;
    for (int i = from; i < to; i++) {
      int id = inputIds[rows[i]];
      if (map[id] == 0) {
        map[id] = 1 + target.idOf(entries.data(), entries.start(id), entries.length(id));
      }
      out[at + i - from] = map[id] - 1;
    }
    return true;
  }

  long memoryBytes() {
    return (long) known.length * Integer.BYTES;
  }
}
