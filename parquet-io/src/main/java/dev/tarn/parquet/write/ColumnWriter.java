package dev.tarn.parquet.write;

import dev.tarn.parquet.encoding.ByteSink;
import dev.tarn.parquet.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** One leaf column: its open page, and the compressed pages of its open chunk. */
final class ColumnWriter {
  /** What a column's and a page's objects take, beside their buffers. */
  private static final int COLUMN_OVERHEAD_BYTES = 640;

  private static final int PAGE_OVERHEAD_BYTES = 192;

  private record Page(
      byte[] compressed,
      int uncompressedBytes,
      int valueCount,
      int rowCount,
      Statistics<?> statistics,
      Encoding encoding) {}

  private final ColumnDescriptor column;
  private final WriterOptions options;
  private final PageWorkspace workspace;
  private final Levels repetitions;
  private final Levels definitions;
  private final List<Page> pages = new ArrayList<>();
  private ValueBuffer values;
  private @Nullable BloomFilterBuilder bloomFilter;
  private int pageValues;
  private int pageRows;
  private long compressedBytes;
  private long uncompressedBytes;

  private final Statistics<?> fileStatistics;
  private long fileBytes;
  private long fileValues;
  private long fileNans;

  ColumnWriter(ColumnDescriptor column, WriterOptions options, PageWorkspace workspace) {
    this.column = column;
    this.options = options;
    this.workspace = workspace;
    repetitions = new Levels(column.getMaxRepetitionLevel());
    definitions = new Levels(column.getMaxDefinitionLevel());
    fileStatistics = Statistics.createStats(column.getPrimitiveType());
    values = newBuffer();
    bloomFilter = newBloomFilter();
  }

  /** Adds the entries of {@code rowCount} whole rows. */
  void append(Vector vector, Slots slots, int rowCount) {
    if (values.pageBytes() + definitions.storedCount() >= options.pageBytes()) {
      endPage();
    }
    int[] repetitionLevels = slots.repetitions();
    if (repetitionLevels != null) {
      repetitions.add(repetitionLevels, slots.from(), slots.to());
    }
    if (slots.hasGaps()) {
      int[] present = workspace.ints(slots.count());
      values.append(vector, present, 0, definitions.addDefinitions(slots, present));
    } else {
      definitions.addMax(slots.count());
      values.append(vector, slots.rows(), slots.from(), slots.to());
    }
    pageValues += slots.count();
    pageRows += rowCount;
  }

  /** Ends the open page, when more may follow. */
  void endPage() {
    endPage(false);
  }

  /** Ends the open page and frees its buffers. */
  void shrink() {
    endPage();
    values.release();
    repetitions.release();
    definitions.release();
  }

  /** About how large the open chunk will be in the file. */
  long chunkBytes() {
    long openBytes = values.pageBytes() + values.dictionaryBytes();
    return compressedBytes
        + (pages.isEmpty() ? openBytes : openBytes * compressedBytes / uncompressedBytes);
  }

  long memoryBytes() {
    return COLUMN_OVERHEAD_BYTES
        + (long) PAGE_OVERHEAD_BYTES * pages.size()
        + compressedBytes
        + values.memoryBytes()
        + repetitions.memoryBytes()
        + definitions.memoryBytes()
        + (bloomFilter == null ? 0 : bloomFilter.memoryBytes());
  }

  /** Writes the open chunk and starts the next. */
  void writeChunk(ParquetFileWriter file) throws IOException {
    endPage(pages.isEmpty());
    long start = file.getPos();
    file.startColumn(column, pages.stream().mapToLong(Page::valueCount).sum(), workspace.codec());
    if (pages.get(0).encoding() == Encoding.RLE_DICTIONARY) {
      file.writeDictionaryPage(dictionaryPage());
    }
    for (Page page : pages) {
      file.writeDataPage(
          page.valueCount(),
          page.uncompressedBytes(),
          BytesInput.from(page.compressed()),
          page.statistics(),
          page.rowCount(),
          Encoding.RLE,
          Encoding.RLE,
          page.encoding());
    }
    if (bloomFilter != null) {
      file.addBloomFilter(String.join(".", column.getPath()), bloomFilter.build());
    }
    file.endColumn();
    fileBytes += file.getPos() - start;
    pages.clear();
    compressedBytes = 0;
    uncompressedBytes = 0;
    values = newBuffer();
    bloomFilter = newBloomFilter();
    shrink();
  }

  ColumnSummary summary() {
    return new ColumnSummary(fileBytes, fileValues, fileNans, fileStatistics);
  }

  private void endPage(boolean isWholeChunk) {
    if (pageValues == 0) {
      return;
    }
    Statistics<?> statistics = pageStatistics();
    if (bloomFilter != null) {
      values.addTo(bloomFilter);
    }
    ByteSink out = workspace.page;
    out.clear();
    repetitions.drainTo(out);
    definitions.drainTo(out);
    Encoding encoding = values.drainTo(out, isWholeChunk);
    byte[] compressed = workspace.compressPage(column);
    pages.add(new Page(compressed, out.size(), pageValues, pageRows, statistics, encoding));
    compressedBytes += compressed.length;
    uncompressedBytes += out.size();
    fileValues += pageValues;
    pageValues = 0;
    pageRows = 0;
  }

  private Statistics<?> pageStatistics() {
    PrimitiveType type = column.getPrimitiveType();
    Statistics<?> statistics = Statistics.createStats(type);
    int nans = values.gatherBounds(statistics);
    statistics.setNumNulls(pageValues - values.count());
    fileStatistics.mergeStatistics(statistics);
    fileNans += nans;
    // Parquet has no NaN count. A NaN bound is what tells readers not to skip by these bounds.
    if (nans > 0 && type.getPrimitiveTypeName() == PrimitiveTypeName.FLOAT) {
      statistics.updateStats(Float.NaN);
    } else if (nans > 0) {
      statistics.updateStats(Double.NaN);
    }
    return statistics;
  }

  private DictionaryPage dictionaryPage() {
    workspace.page.clear();
    int entries = values.writeDictionary(workspace.page);
    return new DictionaryPage(
        BytesInput.from(workspace.compressPage(column)),
        workspace.page.size(),
        entries,
        Encoding.PLAIN);
  }

  private ValueBuffer newBuffer() {
    PrimitiveType type = column.getPrimitiveType();
    return switch (type.getPrimitiveTypeName()) {
      case BINARY, FIXED_LEN_BYTE_ARRAY -> new BytesBuffer(type, options, workspace);
      case BOOLEAN, INT32, INT64, FLOAT, DOUBLE ->
          new NumberBuffer(type.getPrimitiveTypeName(), options, workspace);
      case INT96 -> throw new IllegalArgumentException("INT96 is only read: " + column);
    };
  }

  private @Nullable BloomFilterBuilder newBloomFilter() {
    PrimitiveType type = column.getPrimitiveType();
    WriterOptions.Bloom bloom = options.bloomFilters().get(Shredder.fieldId(type));
    return bloom == null || type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
        ? null
        : new BloomFilterBuilder(bloom);
  }
}
