package dev.tarn.parquet.encoding;

import java.util.Arrays;

/** Numbers distinct longs from 0, in order of first appearance. */
public final class LongDictionary {
  /** 2^64 over the golden ratio: it spreads evenly spaced keys with next to no collisions. */
  static final long SPREAD = 0x9E3779B97F4A7C15L;

  private static final int SLOTS_PER_ENTRY = 4;

  private long[] entries = new long[8];

  /** Open addressing; a slot holds an id plus one, or 0. */
  private int[] slots = new int[entries.length * SLOTS_PER_ENTRY];

  private int size;

  public int size() {
    return size;
  }

  /** The values by id. */
  public long[] entries() {
    return entries;
  }

  public long memoryBytes() {
    return (long) entries.length * Long.BYTES + (long) slots.length * Integer.BYTES;
  }

  /** Stores the id of each of {@code values[from..to)} at the same index of {@code ids}. */
  public void encode(long[] values, int from, int to, int[] ids) {
    int next = from;
    while ((next = encodeKnown(values, next, to, ids, slots, entries)) < to) {
      ids[next] = idOf(values[next]);
      next++;
    }
  }

  /** The id of a value, which is added if it is new. */
  public int idOf(long value) {
    int mask = slots.length - 1;
    int slot = slotOf(value, Long.numberOfLeadingZeros(mask));
    for (; slots[slot] != 0; slot = (slot + 1) & mask) {
      if (entries[slots[slot] - 1] == value) {
        return slots[slot] - 1;
      }
    }
    entries[size++] = value;
    slots[slot] = size;
    if (size == entries.length) {
      entries = Arrays.copyOf(entries, 2 * size);
      slots = slotsFor(entries, size, entries.length * SLOTS_PER_ENTRY);
    }
    return size - 1;
  }

  /** A table of {@code slotCount} slots, a power of two, over the first {@code count} keys. */
  static int[] slotsFor(long[] keys, int count, int slotCount) {
    int[] slots = new int[slotCount];
    int mask = slotCount - 1;
    int shift = Long.numberOfLeadingZeros(mask);
    for (int id = 0; id < count; id++) {
      int slot = slotOf(keys[id], shift);
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = id + 1;
    }
    return slots;
  }

  static int slotOf(long key, int shift) {
    // Folding the high half in first serves doubles, whose low bits are often all zero.
    return (int) (((key ^ (key >>> 32)) * SPREAD) >>> shift);
  }

  /** The hot loop: stops at the first value that is not in the table, and returns its index. */
  private static int encodeKnown(
      long[] values, int from, int to, int[] ids, int[] slots, long[] entries) {
    int mask = slots.length - 1;
    int shift = Long.numberOfLeadingZeros(mask);
    for (int i = from; i < to; i++) {
      long value = values[i];
      int slot = slotOf(value, shift);
      int id = slots[slot & mask] - 1;
      while (id >= 0 && entries[id] != value) {
        id = slots[++slot & mask] - 1;
      }
      if (id < 0) {
        return i;
      }
      ids[i] = id;
    }
    return to;
  }
}
