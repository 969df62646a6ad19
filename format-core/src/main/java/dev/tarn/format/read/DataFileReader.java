package dev.tarn.format.read;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileFormat;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.read.ParquetFile;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.vector.BatchSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads files into batches of one projection, finding columns by field id. It is for one thread,
 * and keeps compiled filters from one file to the next.
 */
public final class DataFileReader {
  private final Schema projection;
  private final FieldHistory history;
  private final ReadCounters counters;
  private final NullCheck nullCheck;
  private final FilterCompiler compiler = new FilterCompiler();

  /** A reader of {@code projection}, whose tests may also use any field in {@code history}. */
  public DataFileReader(Schema projection, FieldHistory history, ReadCounters counters) {
    this.projection = projection;
    this.history = history;
    this.counters = counters;
    this.nullCheck = new NullCheck(projection);
  }

  /** Reads every row of a file as it is stored, which is how delete files are read. */
  public static BatchSource open(Storage storage, ContentFile file, Schema projection) {
    return new DataFileReader(projection, new FieldHistory(List.of()), new ReadCounters())
        .open(FileRequest.whole(storage, file, NameMapping.EMPTY), Constant.TRUE, Deletes.NONE);
  }

  /** Reads the rows that match a filter and are not deleted. */
  public BatchSource open(FileRequest request, Expression filter, Deletes deletes) {
    return open(request, filter, deletes, Optional.empty());
  }

  /** The same, for a Parquet file whose {@code content} may have been fetched already. */
  public BatchSource open(
      FileRequest request, Expression filter, Deletes deletes, Optional<byte[]> content) {
    try {
      List<Term> tested = new ArrayList<>();
      Expressions.forEachLeaf(filter, leaf -> tested.addAll(leaf.terms()));
      deletes.tests().forEach(test -> tested.addAll(test.terms()));
      ColumnPlan plan = new ColumnPlan(request, projection.fields(), history, tested);
      StoredRows stored = openStored(request, plan, filter, content);
      return new FileScan(request, stored, plan, projection.fields().size(), deletes, this);
    } catch (RuntimeException e) {
      throw ReadErrors.explain(request.file().path(), e);
    }
  }

  /** Whether a Parquet file's columns carry field ids, as those written for a table do. */
  public static boolean hasFieldIds(Storage storage, String path) {
    long lengthBytes = storage.info(path).lengthBytes();
    return fromFooter(
        storage, path, lengthBytes, file -> ParquetProjection.hasFieldIds(file.schema()));
  }

  /** What a Parquet file's footer tells. */
  public static <T> T fromFooter(
      Storage storage, String path, long lengthBytes, Function<ParquetFile, T> question) {
    try (StoredFile source = new StoredFile(storage, path, lengthBytes);
        ParquetFile file = new ParquetFile(source, new ReadCounters())) {
      return question.apply(file);
    } catch (RuntimeException e) {
      throw ReadErrors.explain(path, e);
    }
  }

  FilterCompiler compiler() {
    return compiler;
  }

  NullCheck nullCheck() {
    return nullCheck;
  }

  ReadCounters counters() {
    return counters;
  }

  private StoredRows openStored(
      FileRequest request, ColumnPlan plan, Expression filter, Optional<byte[]> content) {
    ContentFile file = request.file();
    if (plan.stored().isEmpty() && request.isWholeFile() && file.recordCount() > 0) {
      return SequentialRows.counted(file.recordCount(), filter);
    } else if (file.format() == FileFormat.PARQUET) {
      StoredFile source =
          content
              .map(StoredFile::inMemory)
              .orElseGet(() -> new StoredFile(request.storage(), file.path(), file.sizeBytes()));
      return ParquetRows.open(source, request, plan, filter, this);
    }
    // Only Parquet files are split.
    return new SequentialRows(new ForeignBatches(request, plan.stored()), filter);
  }
}
