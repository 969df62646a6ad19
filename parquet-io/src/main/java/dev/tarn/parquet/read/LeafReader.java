package dev.tarn.parquet.read;

import dev.tarn.parquet.encoding.ColumnDecoders;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.filter.Zones;
import dev.tarn.parquet.vector.Batch;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column's physical values, and shows what the current row group says about them. The
 * latter is for columns outside lists and maps.
 */
public final class LeafReader extends FieldReader {
  private final SchemaNode node;
  private final Entries entries;
  private final ColumnDecoders decoders;
  private @Nullable ChunkCursor cursor;

  /** A reader of the column {@code node}. */
  public LeafReader(SchemaNode node) {
    this(node, new Entries(node));
  }

  private LeafReader(SchemaNode node, Entries entries) {
    super(entries.values(), List.of());
    this.node = node;
    this.entries = entries;
    this.decoders = new ColumnDecoders(node.type(), node.typeLength());
  }

  public SchemaNode node() {
    return node;
  }

  /** The row group's statistics, as one zone. */
  public Zones rowGroupZone() {
    return statistics().rowGroup();
  }

  /** The statistics of each page, if the file has them. */
  public @Nullable Zones pageZones() {
    return statistics().pages();
  }

  public boolean hasBloomFilter() {
    return cursor().chunk().metadata().bloom_filter_offset > 0;
  }

  /** False if the column's Bloom filter rules out all of one column of physical values. */
  public boolean mightContainAny(Batch values) {
    return statistics().mightContainAny(values);
  }

  /**
   * Every value of the row group, if its dictionary is known to hold them all. Ask before reading.
   */
  public @Nullable Batch distinctValues() {
    return cursor().chunk().isAllDictionary() ? cursor().dictionary() : null;
  }

  Entries entries() {
    return entries;
  }

  void open(RowGroup group) {
    close();
    cursor = new ChunkCursor(group.chunk(node), decoders);
  }

  void read(RowSelection rows) {
    ChunkCursor from = cursor();
    try {
      if (rows.runCount() == 0) {
        from.read(rows.firstRow(), rows.span(), entries);
      }
      for (int run = 0; run < rows.runCount(); run++) {
        from.read(rows.runStart(run), rows.runLength(run), entries);
      }
    } catch (UncheckedIOException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new ParquetDecodingException(
          "%s (column %s, near offset %d)"
              .formatted(e.getMessage(), node.path(), from.pageOffset()),
          e);
    }
  }

  void countPages() {
    cursor().pages().count();
  }

  void close() {
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
  }

  @Override
  List<LeafReader> leaves() {
    return List.of(this);
  }

  @Override
  void clear() {
    entries.clear();
  }

  @Override
  void assemble(int rowCount) {
    entries.placeValues(rowCount);
  }

  private ChunkStatistics statistics() {
    return new ChunkStatistics(cursor().chunk(), decoders);
  }

  private ChunkCursor cursor() {
    return Objects.requireNonNull(cursor, "no row group is open");
  }
}
