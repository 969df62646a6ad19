package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.encoding.ColumnDecoders;
import dev.tarn.parquet.encoding.ValueDecoder;
import dev.tarn.parquet.read.PageReader.Page;
import dev.tarn.parquet.vector.Batch;
import java.util.List;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Moves forward through one chunk by rows, decompressing only pages that hold a wanted one. */
final class ChunkCursor implements AutoCloseable {
  private final Chunk chunk;
  private final boolean repeated;
  private final PageReader pages;
  private final ColumnDecoders decoders;
  private final PageLevels repetitions;
  private final PageLevels definitions;
  private @Nullable Batch dictionary;

  /** Null if the page holds only nulls. */
  private @Nullable ValueDecoder values;

  private long pageOffset;
  private int entryCount;
  private int entry;
  private long row;

  ChunkCursor(Chunk chunk, ColumnDecoders decoders) {
    this.chunk = chunk;
    this.decoders = decoders;
    repeated = chunk.leaf().isInRepeated();
    pages = new PageReader(chunk);
    pageOffset = chunk.start();
    repetitions = new PageLevels(chunk.leaf().repetitionLevel());
    definitions = new PageLevels(chunk.leaf().definitionLevel());
  }

  Chunk chunk() {
    return chunk;
  }

  PageReader pages() {
    return pages;
  }

  /** Where the page being read starts, for error messages. */
  long pageOffset() {
    return pageOffset;
  }

  /** Appends some rows, which come after all that were read before, to {@code out}. */
  void read(long firstRow, int rowCount, Entries out) {
    if (firstRow > row) {
      if (repeated || firstRow - row >= entryCount - entry) {
        skipPages(firstRow, out);
      }
      advance(firstRow - row, out, false);
    }
    advance(rowCount, out, true);
    row = firstRow + rowCount;
  }

  /** The dictionary's entries. Asking for them the first time ends the current page. */
  Batch dictionary() {
    if (dictionary == null) {
      Page page = pages.dictionaryPage();
      int count = page.header().dictionary_page_header.num_values;
      dictionary =
          new Batch(count, List.of(decoders.readDictionary(pages.dictionaryBody(page), count)));
    }
    return dictionary;
  }

  @Override
  public void close() {
    pages.close();
    repetitions.release();
    definitions.release();
  }

  private void skipPages(long target, Entries out) {
    out.leavePage();
    long pageStart = pages.seek(target);
    if (pageStart >= 0) {
      row = pageStart;
      entry = entryCount;
    }
  }

  private void advance(long rows, Entries out, boolean keep) {
    // A row ends only where the next one starts, which may be in a later page.
    boolean inRow = false;
    while (rows > 0 || inRow) {
      if (entry == entryCount) {
        out.leavePage();
        loadPage();
      }
      int end;
      if (repeated) {
        if (!inRow && entry < entryCount && !repetitions.startsRow(entry)) {
          throw new ParquetDecodingException("a page starts in the middle of a row");
        }
        end = repetitions.afterRows(entry, entryCount, rows);
        rows -= repetitions.countRows(entry, end);
        inRow = end == entryCount && pages.rowMayContinue();
      } else {
        end = entry + (int) Math.min(rows, entryCount - entry);
        rows -= end - entry;
      }
      take(end, out, keep);
    }
  }

  private void take(int end, Entries out, boolean keep) {
    int valueCount = definitions.countMax(entry, end);
    if (keep) {
      out.addLevels(repetitions, definitions, entry, end - entry);
    }
    if (values != null && valueCount > 0) {
      if (keep) {
        out.addValues(values, valueCount);
      } else {
        values.skip(valueCount);
      }
    }
    entry = end;
  }

  private void loadPage() {
    pageOffset = pages.offset();
    Page page = pages.next();
    PageHeader header = page.header();
    Encoding encoding =
        page.isVersion2() ? header.data_page_header_v2.encoding : header.data_page_header.encoding;
    Batch entries = Chunk.usesDictionary(encoding) ? dictionary() : null;
    entry = 0;
    entryCount = page.entryCount();
    ByteCursor body = pages.body(page);
    ByteCursor in = page.isVersion2() ? openVersion2(header, body) : openVersion1(header, body);
    int valueCount = definitions.countMax(0, entryCount);
    if (valueCount == 0) {
      values = null;
    } else if (entries != null) {
      values = decoders.forIds(in, entries.column(0), entries.rowCount());
    } else {
      values = decoders.forValues(encoding, in, valueCount);
    }
  }

  private ByteCursor openVersion1(PageHeader header, ByteCursor body) {
    DataPageHeader page = header.data_page_header;
    ByteCursor in = pages.decompress(body, header.uncompressed_page_size);
    repetitions.readPrefixed(in, page.repetition_level_encoding, entryCount);
    definitions.readPrefixed(in, page.definition_level_encoding, entryCount);
    return in;
  }

  private ByteCursor openVersion2(PageHeader header, ByteCursor body) {
    DataPageHeaderV2 page = header.data_page_header_v2;
    repetitions.read(body.split(page.repetition_levels_byte_length), entryCount);
    definitions.read(body.split(page.definition_levels_byte_length), entryCount);
    int levelBytes = page.repetition_levels_byte_length + page.definition_levels_byte_length;
    return page.is_compressed
        ? pages.decompress(body, header.uncompressed_page_size - levelBytes)
        : body;
  }
}
