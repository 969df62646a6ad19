package dev.tarn.spark.rules.aggregate;

import dev.tarn.parquet.encoding.LongDictionary;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct combinations of some keys. The first key's code is a group; each further key
 * numbers the pairs of the group so far and its own code.
 */
final class Groups {
  private final List<KeyCodes> keys;
  private final List<LongDictionary> pairs;
  private int[] groups = new int[0];
  private int[] codes = new int[0];
  private long[] paired = new long[0];

  Groups(List<KeyCodes> keys) {
    this.keys = keys;
    this.pairs = Stream.generate(LongDictionary::new).limit(Math.max(0, keys.size() - 1)).toList();
  }

  boolean hasKeys() {
    return !keys.isEmpty();
  }

  /** How many groups there are. One of them may have no rows. */
  int count() {
    if (pairs.isEmpty()) {
      return keys.isEmpty() ? 1 : keys.get(0).count();
    }
    return pairs.get(pairs.size() - 1).size();
  }

  long memoryBytes() {
    return keys.stream().mapToLong(KeyCodes::memoryBytes).sum()
        + pairs.stream().mapToLong(LongDictionary::memoryBytes).sum();
  }

  /** Each row's group, or null if there are no keys and so all rows are in group 0. */
  int @Nullable [] assign(Rows rows) {
    if (keys.isEmpty()) {
      return null;
    }
    if (groups.length < rows.count()) {
      groups = new int[rows.count()];
      codes = new int[rows.count()];
      paired = new long[rows.count()];
    }
    keys.get(0).encode(rows, groups);
    for (int i = 0; i < pairs.size(); i++) {
      keys.get(i + 1).encode(rows, codes);
      pair(groups, codes, paired, rows.count());
      pairs.get(i).encode(paired, 0, rows.count(), groups);
    }
    return groups;
  }

  void writeKeys(int group, OutputRow out) {
    writeKeys(keys.size() - 1, group, out);
  }

  private void writeKeys(int lastKey, int group, OutputRow out) {
    if (lastKey == 0) {
      keys.get(0).write(group, out);
    } else if (lastKey > 0) {
      long pair = pairs.get(lastKey - 1).entries()[group];
      writeKeys(lastKey - 1, (int) (pair >>> Integer.SIZE), out);
      keys.get(lastKey).write((int) pair, out);
    }
  }

  private static void pair(int[] groups, int[] codes, long[] paired, int rowCount) {
    for (int row = 0; row < rowCount; row++) {
      paired[row] = (long) groups[row] << Integer.SIZE | codes[row];
    }
  }
}
