package dev.tarn.format.read;

import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Term;
import dev.tarn.format.read.ColumnPlan.Place;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.parquet.filter.RowSelection;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.read.ReadCounters.Counter;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.BooleanVector;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's spans into batches. Each part of the filter, and then the deletes, narrows the
 * selection, and a column is read when it is first needed, for the rows that are left by then.
 */
final class FileScan implements BatchSource {
  private final String path;
  private final StoredRows stored;
  private final ColumnPlan plan;
  private final int outputCount;
  private final Deletes deletes;
  private final FilterCompiler compiler;
  private final NullCheck nullCheck;
  private final ReadCounters counters;
  private final List<ColumnSource> sources = new ArrayList<>();
  private final RowSelection rows = new RowSelection();

  /** The columns read so far in this span. Each holds exactly the selected rows. */
  private final @Nullable Vector[] loaded;

  /** Whether {@code _deleted} is wanted, in which case deleted rows are marked and not dropped. */
  private boolean marksDeleted;

  private @Nullable Expression compiled;
  private Conjuncts conjuncts = new Conjuncts(List.of());
  private byte[] keep = new byte[0];
  private boolean closed;

  FileScan(
      FileRequest request,
      StoredRows stored,
      ColumnPlan plan,
      int outputCount,
      Deletes deletes,
      DataFileReader reader) {
    this.path = request.file().path();
    this.stored = stored;
    this.plan = plan;
    this.outputCount = outputCount;
    this.deletes = deletes;
    this.compiler = reader.compiler();
    this.nullCheck = reader.nullCheck();
    this.counters = reader.counters();
    for (Field field : plan.columns()) {
      if (field.id() == MetadataColumns.DELETED.id()) {
        marksDeleted = true;
        BooleanVector deleted = new BooleanVector();
        sources.add(selected -> markDeleted(deleted));
      } else {
        sources.add(ColumnSource.of(request, stored, field, plan.storedIndex(sources.size())));
      }
    }
    loaded = new Vector[sources.size()];
  }

  @Override
  public @Nullable Batch next() {
    try {
      while (!closed && stored.advance(rows)) {
        Arrays.fill(loaded, null);
        if (keep.length < rows.span()) {
          keep = new byte[rows.span()];
        }
        if (applyFilter() && (marksDeleted || dropDeleted())) {
          Vector[] output = new Vector[outputCount];
          Arrays.setAll(output, this::column);
          Batch batch = new Batch(rows.count(), List.of(output));
          nullCheck.check(batch, path);
          return batch;
        }
      }
      return null;
    } catch (RuntimeException e) {
      throw ReadErrors.explain(path, e);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      stored.close();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean applyFilter() {
    if (stored.filter() != compiled) {
      compiled = stored.filter();
      conjuncts = new Conjuncts(compiler.conjuncts(compiled));
    }
    for (Conjuncts.Part part : conjuncts.inBestOrder()) {
      int tested = rows.count();
      part.test().test(this::vectorOf, tested, keep);
      boolean anyLeft = narrow();
      part.record(tested, rows.count());
      if (!anyLeft) {
        return false;
      }
    }
    return true;
  }

  private boolean dropDeleted() {
    int before = rows.count();
    boolean anyLeft = !maskPositions(keep) || narrow();
    for (int i = 0; anyLeft && i < deletes.tests().size(); i++) {
      deletes.tests().get(i).test(this::vectorOf, rows.count(), keep);
      anyLeft = narrow();
    }
    counters.add(Counter.ROWS_DELETED, before - rows.count());
    return anyLeft;
  }

  private Vector markDeleted(BooleanVector deleted) {
    deleted.ensureCapacity(rows.count());
    byte[] live = new byte[rows.count()];
    boolean masked = maskPositions(live);
    for (int i = 0; i < live.length; i++) {
      deleted.set(i, masked && live[i] == 0);
    }
    for (RowTest test : deletes.tests()) {
      test.test(this::vectorOf, live.length, live);
      for (int i = 0; i < live.length; i++) {
        deleted.values()[i] |= live[i] == 0;
      }
    }
    return deleted;
  }

  /** Sets a byte for each selected row to 1 if it is live, unless the whole span is. */
  private boolean maskPositions(byte[] live) {
    if (deletes.positions() == null) {
      return false;
    }
    long[] deleted = deletes.positions().mask(stored.positionBase() + rows.firstRow(), rows.span());
    if (!rows.isAll()) {
      for (int i = 0; i < rows.count(); i++) {
        int row = rows.offset(i);
        live[i] = (byte) (~deleted[row >>> 6] >>> row & 1);
      }
      return true;
    }
    Arrays.fill(live, 0, rows.count(), (byte) 1);
    boolean any = false;
    for (int word = 0; word < deleted.length; word++) {
      for (long bits = deleted[word]; bits != 0; bits &= bits - 1) {
        live[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = 0;
        any = true;
      }
    }
    return any;
  }

  /** Drops the rows that {@link #keep} does not keep, and returns whether any are left. */
  private boolean narrow() {
    int before = rows.count();
    int[] kept = rows.narrow(keep);
    if (rows.count() < before && rows.count() > 0) {
      for (Vector vector : loaded) {
        if (vector != null) {
          vector.retain(kept, rows.count());
        }
      }
    }
    return rows.count() > 0;
  }

  private Vector column(int column) {
    Vector vector = loaded[column];
    if (vector == null) {
      vector = sources.get(column).read(rows);
      loaded[column] = vector;
    }
    return vector;
  }

  private Vector vectorOf(Term term) {
    Place place = plan.placeOf(term);
    Vector vector = column(place.column());
    for (int depth = 0; depth < place.depth(); depth++) {
      vector = ((StructVector) vector).field(0);
    }
    return vector;
  }
}
