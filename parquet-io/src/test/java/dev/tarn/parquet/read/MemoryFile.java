package dev.tarn.parquet.read;

import dev.tarn.parquet.filter.RowRanges;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.vector.Vector;
import dev.tarn.parquet.write.ReferenceFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongPredicate;

/** A file in memory that counts its reads. */
record MemoryFile(byte[] bytes, boolean isRemote, AtomicInteger reads, ReadCounters counters)
    implements FileSource {
  MemoryFile(byte[] bytes, boolean isRemote) {
    this(bytes, isRemote, new AtomicInteger(), new ReadCounters());
  }

  @Override
  public long lengthBytes() {
    return bytes.length;
  }

  @Override
  public void readFully(long position, ByteBuffer target) {
    reads.incrementAndGet();
    target.put(bytes, (int) position, target.remaining());
  }

  @Override
  public void close() {}

  /** All columns of the rows whose positions are wanted, read {@code span} rows at a time. */
  List<Object> rows(int span, LongPredicate wanted) {
    List<Object> rows = new ArrayList<>();
    try (ParquetFile file = new ParquetFile(this, counters)) {
      List<ColumnReader> columns =
          file.schema().children().stream().map(node -> new ColumnReader(readerOf(node))).toList();
      for (RowGroup group : file.rowGroups()) {
        columns.forEach(column -> column.open(group));
        group.fetch(columns, RowRanges.all(group.rowCount()));
        for (long first = 0; first < group.rowCount(); first += span) {
          RowSelection selection = new RowSelection();
          selection.selectAll(first, (int) Math.min(span, group.rowCount() - first));
          byte[] keep = new byte[span];
          for (int i = 0; i < selection.span(); i++) {
            keep[i] = (byte) (wanted.test(group.firstRow() + first + i) ? 1 : 0);
          }
          selection.narrow(keep);
          addRows(columns, selection, rows);
        }
      }
      columns.forEach(ColumnReader::close);
    }
    return rows;
  }

  private static void addRows(
      List<ColumnReader> columns, RowSelection selection, List<Object> rows) {
    if (selection.count() > 0) {
      List<Vector> vectors = columns.stream().map(column -> column.read(selection)).toList();
      for (int row = 0; row < selection.count(); row++) {
        rows.add(ReferenceFile.row(vectors, row));
      }
    }
  }

  private static FieldReader readerOf(SchemaNode node) {
    if (node.isLeaf()) {
      return new LeafReader(node);
    } else if (node.isList()) {
      return FieldReader.list(node.entries(), readerOf(node.listElement()));
    } else if (node.isMap()) {
      List<SchemaNode> parts = node.entries().children();
      return FieldReader.map(node.entries(), readerOf(parts.get(0)), readerOf(parts.get(1)));
    }
    return FieldReader.struct(node, node.children().stream().map(MemoryFile::readerOf).toList());
  }
}
