package dev.tarn.parquet.encoding;

import dev.tarn.parquet.vector.BytesVector;
import dev.tarn.parquet.vector.IntVector;
import dev.tarn.parquet.vector.Vector;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * Reads ids into a dictionary. Numbers are looked up; byte strings stay ids.
 *
 * @param entries has exactly {@code entryCount} rows if it holds numbers, so that no bad id passes
 */
record DictionaryDecoder(HybridDecoder ids, Vector entries, int entryCount, IntVector scratch)
    implements ValueDecoder {

  @Override
  public void read(Vector out, int at, int count) {
    if (out instanceof BytesVector bytes) {
      if (at == 0 || bytes.dictionary() != null) {
        ids.read(bytes.ids(), at, count);
        checkIds(bytes.ids(), at, count);
        bytes.useDictionary((BytesVector) entries, entryCount, at + count);
        return;
      }
      bytes.detach(at);
    }
    scratch.ensureCapacity(count);
    ids.read(scratch.values(), 0, count);
    out.copyFrom(entries, scratch.values(), 0, count, at);
  }

  @Override
  public void skip(int count) {
    ids.skip(count);
  }

  private void checkIds(int[] read, int at, int count) {
    int last = entryCount - 1;
    int signs = 0;
    for (int i = at; i < at + count; i++) {
      signs |= read[i] | last - read[i];
    }
    if (signs < 0) {
      throw new ParquetDecodingException("a page refers to an entry that its dictionary lacks");
    }
  }
}
