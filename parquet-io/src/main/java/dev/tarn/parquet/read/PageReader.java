package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ByteCursor;
import dev.tarn.parquet.read.Chunk.PageIndex;
import dev.tarn.parquet.read.ReadCounters.Counter;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Walks a chunk's pages, and reads only those that are asked for. */
final class PageReader implements AutoCloseable {
  private static final int USUAL_HEADER_BYTES = 256;

  /** A page may claim this size even if the footer, which some writers get wrong, says less. */
  private static final int PLAUSIBLE_PAGE_BYTES = 16 << 20;

  private final Chunk chunk;
  private final ChunkWindow window = new ChunkWindow();
  private byte[] pageBuffer = BufferPool.NONE;
  private byte[] dictionaryBuffer = BufferPool.NONE;

  private long offset;
  private @Nullable Page peeked;
  private int nextPage;
  private int pagesRead;
  private boolean jumped;

  /**
   * Entries before the next page. After a jump, that is known only if there is one for each row.
   */
  private long entriesPassed;

  /** A page's header, and where the rest of it starts. */
  record Page(PageHeader header, long bodyOffset) {
    boolean isVersion2() {
      return header.type == PageType.DATA_PAGE_V2;
    }

    /** How many values a data page has, nulls and empty lists included. */
    int entryCount() {
      return isVersion2()
          ? header.data_page_header_v2.num_values
          : header.data_page_header.num_values;
    }

    long end() {
      return bodyOffset + header.compressed_page_size;
    }
  }

  PageReader(Chunk chunk) {
    this.chunk = chunk;
    this.offset = chunk.start();
  }

  long offset() {
    return offset;
  }

  /** Whether the last page's last row may go on in another page. */
  boolean rowMayContinue() {
    return chunk.leaf().isInRepeated() && !chunk.isIndexed() && hasNext();
  }

  /**
   * Passes over the coming pages that end before a row.
   *
   * @return the first row of the page that is now next, or -1 if pages cannot be told apart by row
   *     or the row is in a page already read
   */
  long seek(long row) {
    if (chunk.isIndexed()) {
      return jump(chunk.pageIndex(), row);
    } else if (chunk.leaf().isInRepeated()) {
      return -1;
    }
    while (entriesPassed + peek().entryCount() <= row) {
      next();
    }
    return entriesPassed;
  }

  /** Moves past the next data page, and returns it. */
  Page next() {
    Page page = peek();
    if (jumped && !chunk.leaf().isInRepeated()) {
      checkAgainstIndex(page);
    }
    peeked = null;
    offset = page.end();
    entriesPassed += page.entryCount();
    nextPage++;
    return page;
  }

  /** A data page's stored bytes, checked. They are valid until the next call on this reader. */
  ByteCursor body(Page page) {
    pagesRead++;
    return stored(page);
  }

  /** Decompresses a data page or its values, into a buffer that the next page reuses. */
  ByteCursor decompress(ByteCursor stored, int length) {
    if (chunk.metadata().codec == CompressionCodec.UNCOMPRESSED) {
      return stored;
    }
    pageBuffer = BufferPool.resize(pageBuffer, plausible(length));
    PageCodecs.decompress(chunk.metadata().codec, stored, pageBuffer, length);
    return new ByteCursor(pageBuffer, 0, length);
  }

  Page dictionaryPage() {
    Page page = readHeader(chunk.start());
    if (page.header.type != PageType.DICTIONARY_PAGE) {
      throw new ParquetDecodingException("a page refers to a dictionary, but there is none");
    }
    return page;
  }

  /** The dictionary's bytes, which stay valid until this reader is closed. */
  ByteCursor dictionaryBody(Page page) {
    int length = plausible(page.header.uncompressed_page_size);
    dictionaryBuffer = BufferPool.resize(dictionaryBuffer, length);
    PageCodecs.decompress(chunk.metadata().codec, stored(page), dictionaryBuffer, length);
    return new ByteCursor(dictionaryBuffer, 0, length);
  }

  /** Adds to the file's counters the pages that were read and those that were not. */
  void count() {
    ReadCounters counters = chunk.file().counters();
    counters.add(Counter.PAGES_READ, pagesRead);
    counters.add(Counter.PAGES_SKIPPED, Math.max(chunk.knownPageCount(), nextPage) - pagesRead);
  }

  @Override
  public void close() {
    window.release();
    BufferPool.release(pageBuffer);
    BufferPool.release(dictionaryBuffer);
  }

  private boolean hasNext() {
    return jumped
        ? nextPage < chunk.pageIndex().pages().size()
        : entriesPassed < chunk.metadata().num_values;
  }

  private long jump(PageIndex index, long row) {
    long[] firstRows = index.firstRows();
    int found = Arrays.binarySearch(firstRows, 0, firstRows.length - 1, row);
    int page = found >= 0 ? found : -found - 2;
    if (page < nextPage) {
      return -1;
    }
    jumped = true;
    peeked = null;
    nextPage = page;
    offset = index.pages().get(page).offset;
    entriesPassed = firstRows[page];
    return firstRows[page];
  }

  private void checkAgainstIndex(Page page) {
    if (entriesPassed + page.entryCount() != chunk.pageIndex().firstRows()[nextPage + 1]) {
      throw new ParquetDecodingException("a page and the page index disagree on its rows");
    }
  }

  private Page peek() {
    while (peeked == null) {
      if (!hasNext()) {
        throw new ParquetDecodingException("the column ends before its row group does");
      }
      Page page = readHeader(offset);
      if (page.isVersion2() || page.header.type == PageType.DATA_PAGE) {
        if (page.entryCount() < 0
            || page.entryCount() > chunk.metadata().num_values - entriesPassed) {
          throw new ParquetDecodingException("a page claims more values than its column has");
        }
        peeked = page;
      } else if (page.header.type == PageType.INDEX_PAGE || offset == chunk.start()) {
        offset = page.end();
      } else {
        throw new ParquetDecodingException("a dictionary lies among the data pages");
      }
    }
    return peeked;
  }

  /** A header does not say how long it is, so one that does not parse is tried with more bytes. */
  private Page readHeader(long at) {
    long left = Math.max(chunk.end() - at, Math.min(USUAL_HEADER_BYTES, file().length() - at));
    long most = Math.min(left, PLAUSIBLE_PAGE_BYTES);
    ByteCursor held = file().held(at, 1);
    long wanted = held != null ? 1 : Math.min(USUAL_HEADER_BYTES, most);
    while (true) {
      ByteCursor in = window.from(file(), at, (int) wanted, chunk.end());
      int available = in.remaining();
      try {
        PageHeader header = Thrift.parse(new PageHeader(), in);
        if (header.compressed_page_size < 0) {
          throw new ParquetDecodingException("a page has a negative size");
        }
        return new Page(header, at + available - in.remaining());
      } catch (ParquetDecodingException e) {
        if (available >= most) {
          throw e;
        }
        wanted = Math.min(most, 8L * available);
      }
    }
  }

  private ByteCursor stored(Page page) {
    int length = page.header.compressed_page_size;
    ByteCursor body = window.from(file(), page.bodyOffset, length, chunk.end()).split(length);
    if (page.header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body.data(), body.position(), length);
      if ((int) checksum.getValue() != page.header.crc) {
        throw new ParquetDecodingException("a page does not match its checksum");
      }
    }
    return body;
  }

  private int plausible(int length) {
    if (length < 0
        || length > Math.max(PLAUSIBLE_PAGE_BYTES, chunk.metadata().total_uncompressed_size)) {
      throw new ParquetDecodingException("a page claims to be larger than its column");
    }
    return length;
  }

  private FileBytes file() {
    return chunk.file().bytes();
  }
}
