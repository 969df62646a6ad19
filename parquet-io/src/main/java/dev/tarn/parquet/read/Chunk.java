package dev.tarn.parquet.read;

import dev.tarn.parquet.filter.RowRanges;
import dev.tarn.parquet.read.FileBytes.Range;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** One column of one row group: where its pages are. */
final class Chunk {
  private final ParquetFile file;
  private final SchemaNode leaf;
  private final ColumnChunk column;
  private final long rowCount;
  private @Nullable PageIndex pageIndex;

  /**
   * Each data page's place.
   *
   * @param firstRows ascending from 0, with the row group's row count at the end
   */
  record PageIndex(List<PageLocation> pages, long[] firstRows) {}

  Chunk(ParquetFile file, SchemaNode leaf, ColumnChunk column, long rowCount) {
    this.file = file;
    this.leaf = leaf;
    this.column = column;
    this.rowCount = rowCount;
    if (column.isSetFile_path() && !column.file_path.isEmpty()) {
      throw new UnsupportedOperationException("its columns are kept in another file");
    }
    ColumnMetaData metadata = column.meta_data;
    if (metadata == null
        || metadata.type != leaf.type()
        || start() < 0
        || end() < start()
        || (leaf.isInRepeated()
            ? metadata.num_values < rowCount
            : metadata.num_values != rowCount)) {
      throw new ParquetDecodingException(
          "the footer contradicts itself about the column " + leaf.path());
    }
  }

  /** Some writers give a dictionary's offset as 0, or give none and count it as a data page. */
  static long startOf(ColumnMetaData metadata) {
    long dictionary = metadata.dictionary_page_offset;
    return dictionary > 0 && dictionary < metadata.data_page_offset
        ? dictionary
        : metadata.data_page_offset;
  }

  static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  ParquetFile file() {
    return file;
  }

  SchemaNode leaf() {
    return leaf;
  }

  ColumnChunk column() {
    return column;
  }

  ColumnMetaData metadata() {
    return column.meta_data;
  }

  long rowCount() {
    return rowCount;
  }

  long start() {
    return startOf(metadata());
  }

  long end() {
    return Math.min(start() + metadata().total_compressed_size, file.bytes().length());
  }

  /** Whether there is a page index, which also promises that no row spans two pages. */
  boolean isIndexed() {
    return column.isSetOffset_index_offset() && column.offset_index_length > 0;
  }

  /** The page index of an {@linkplain #isIndexed indexed} chunk. */
  PageIndex pageIndex() {
    if (pageIndex == null) {
      pageIndex = readPageIndex();
    }
    return pageIndex;
  }

  /** How many data pages there are, or 0 if finding out would take a read. */
  int knownPageCount() {
    if (pageIndex != null) {
      return pageIndex.pages.size();
    }
    return dataPageStatistics().stream().mapToInt(PageEncodingStats::getCount).sum();
  }

  /** Whether every value is known to be in the dictionary. */
  boolean isAllDictionary() {
    List<PageEncodingStats> pages = dataPageStatistics();
    return !pages.isEmpty() && pages.stream().allMatch(kind -> usesDictionary(kind.encoding));
  }

  List<Range> rangesHolding(RowRanges rows) {
    if (!isIndexed() || rows.rowCount() == rowCount) {
      return List.of(new Range(start(), end()));
    }
    PageIndex index = pageIndex();
    List<Range> ranges = new ArrayList<>();
    ranges.add(new Range(start(), index.pages.get(0).offset));
    for (int i = 0; i < index.pages.size(); i++) {
      if (rows.overlaps(index.firstRows[i], index.firstRows[i + 1])) {
        PageLocation page = index.pages.get(i);
        ranges.add(new Range(page.offset, page.offset + page.compressed_page_size));
      }
    }
    return ranges;
  }

  private List<PageEncodingStats> dataPageStatistics() {
    return metadata().isSetEncoding_stats()
        ? metadata().encoding_stats.stream()
            .filter(kind -> kind.page_type != PageType.DICTIONARY_PAGE)
            .toList()
        : List.of();
  }

  private PageIndex readPageIndex() {
    OffsetIndex parsed =
        Thrift.parse(
            new OffsetIndex(),
            file.bytes().read(column.offset_index_offset, column.offset_index_length));
    List<PageLocation> pages = parsed.page_locations;
    long[] firstRows = new long[pages.size() + 1];
    firstRows[pages.size()] = rowCount;
    long laterOffset = end();
    boolean ordered = true;
    for (int i = pages.size() - 1; i >= 0; i--) {
      PageLocation page = pages.get(i);
      firstRows[i] = page.first_row_index;
      ordered &= firstRows[i] <= firstRows[i + 1] && page.offset < laterOffset;
      laterOffset = page.offset;
    }
    if (!ordered || firstRows[0] != 0 || laterOffset < start()) {
      throw new ParquetDecodingException(
          "the page index of %s is out of order".formatted(leaf.path()));
    }
    return new PageIndex(pages, firstRows);
  }
}
