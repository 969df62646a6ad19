package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteStrings;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Finds the least and greatest of some byte strings, mostly from their first eight bytes. */
final class BytesBounds {
  private BytesBounds() {}

  /**
   * Widens {@code bounds} to the strings that are {@code used}, or to all.
   *
   * @param isSigned whether the strings are two's complement numbers, all of one length
   */
  static void gather(
      ByteStrings strings, boolean @Nullable [] used, boolean isSigned, Statistics<?> bounds) {
    long signFlip = isSigned ? 0 : Long.MIN_VALUE;
    int min = -1;
    int max = -1;
    long minPrefix = Long.MAX_VALUE;
    long maxPrefix = Long.MIN_VALUE;
    for (int i = 0; i < strings.count(); i++) {
      if (used != null && !used[i]) {
        continue;
      }
      long prefix = strings.prefix(i) ^ signFlip;
      if (prefix <= minPrefix && (min < 0 || prefix < minPrefix || strings.compare(i, min) < 0)) {
        min = i;
        minPrefix = prefix;
      }
      if (prefix >= maxPrefix && (max < 0 || prefix > maxPrefix || strings.compare(i, max) > 0)) {
        max = i;
        maxPrefix = prefix;
      }
    }
    if (min >= 0) {
      bounds.updateStats(Binary.fromConstantByteArray(strings.toBytes(min)));
      bounds.updateStats(Binary.fromConstantByteArray(strings.toBytes(max)));
    }
  }
}
