package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.LongDictionary;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Collects a chunk's distinct hashes, so that its filter can be sized once their count is known.
 */
final class BloomFilterBuilder {
  private final WriterOptions.Bloom options;
  private final BloomFilter hasher = new BlockSplitBloomFilter(0);
  private LongDictionary hashes = new LongDictionary();

  /** Takes over from {@link #hashes} once the filter is sure to have its greatest size. */
  private @Nullable BloomFilter largest;

  BloomFilterBuilder(WriterOptions.Bloom options) {
    this.options = options;
  }

  void addNumber(long bits, int widthBytes) {
    add(widthBytes == Long.BYTES ? hasher.hash(bits) : hasher.hash((int) bits));
  }

  void addBytes(byte[] data, int start, int length) {
    add(hasher.hash(Binary.fromConstantByteArray(data, start, length)));
  }

  long memoryBytes() {
    return hashes.memoryBytes() + (largest == null ? 0 : largest.getBitsetSize());
  }

  BloomFilter build() {
    if (largest != null) {
      return largest;
    }
    int limit = Math.max(options.maxBytes(), BlockSplitBloomFilter.LOWER_BOUND_BYTES);
    BloomFilter filter = new BlockSplitBloomFilter(neededBytes(), limit);
    for (int i = 0; i < hashes.size(); i++) {
      filter.insertHash(hashes.entries()[i]);
    }
    return filter;
  }

  private void add(long hash) {
    if (largest != null) {
      largest.insertHash(hash);
    } else if (hashes.idOf(hash) % 1024 == 0 && neededBytes() > options.maxBytes() / 2) {
      // Sizes are powers of two, so anything above half rounds up to the limit.
      largest = build();
      hashes = new LongDictionary();
    }
  }

  private int neededBytes() {
    return BlockSplitBloomFilter.optimalNumOfBits(
            Math.max(1, hashes.size()), options.falsePositiveRate())
        / 8;
  }
}
