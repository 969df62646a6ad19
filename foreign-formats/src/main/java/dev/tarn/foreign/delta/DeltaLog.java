package dev.tarn.foreign.delta;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.TableNotFoundException;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.internal.DeltaHistoryManager;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.fs.Path;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The log of the Delta table in one folder. {@link DeltaTables} makes a version readable. */
public final class DeltaLog {
  /** The folder of the log, inside the table's. */
  public static final String FOLDER = "_delta_log";

  private final Storage storage;
  private final String location;
  private final Engine engine;

  public DeltaLog(Storage storage, String location) {
    this.storage = storage;
    this.location = Locations.absolute(location);
    this.engine = DefaultEngine.create(new KernelFiles(storage));
  }

  public String location() {
    return location;
  }

  public Storage storage() {
    return storage;
  }

  public DeltaVersion latest() {
    return load(UnaryOperator.identity());
  }

  public DeltaVersion at(long version) {
    return load(builder -> builder.atVersion(version));
  }

  /** The last version committed at or before a moment. */
  public DeltaVersion at(Instant moment) {
    DeltaVersion latest = latest();
    return moment.toEpochMilli() >= latest.timestampMillis()
        ? latest
        : load(builder -> builder.atTimestamp(moment.toEpochMilli(), latest.snapshot()));
  }

  /** The oldest version that the log can still rebuild. */
  public long earliestVersion() {
    Path log = new Path(Locations.join(location, FOLDER));
    return reading(
        () -> DeltaHistoryManager.getEarliestRecreatableCommit(engine, log, Optional.empty()));
  }

  /** Shows each live file of a version, with its statistics. */
  void forEachFile(Snapshot snapshot, Consumer<AddFile> visitor) {
    reading(
        () -> {
          try (CloseableIterator<FilteredColumnarBatch> batches =
              snapshot.getScanBuilder().build().getScanFiles(engine, true)) {
            while (batches.hasNext()) {
              visit(batches.next(), visitor);
            }
          }
          return snapshot;
        });
  }

  private static void visit(FilteredColumnarBatch batch, Consumer<AddFile> visitor)
      throws IOException {
    try (CloseableIterator<Row> rows = batch.getRows()) {
      rows.forEachRemaining(
          row ->
              visitor.accept(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
    }
  }

  private DeltaVersion load(UnaryOperator<SnapshotBuilder> choice) {
    return reading(
        () -> {
          Snapshot snapshot = choice.apply(TableManager.loadSnapshot(location)).build(engine);
          return new DeltaVersion(this, snapshot, snapshot.getTimestamp(engine));
        });
  }

  private <T> T reading(Callable<T> kernelCall) {
    try {
      return kernelCall.call();
    } catch (TarnException e) {
      throw e;
    } catch (TableNotFoundException e) {
      throw failure(
          ErrorCode.TABLE_NOT_FOUND, "it has no " + FOLDER + ". Give the table's own folder.", e);
    } catch (UnsupportedTableFeatureException | UnsupportedProtocolVersionException e) {
      throw failure(ErrorCode.UNSUPPORTED, String.valueOf(e.getMessage()), e);
    } catch (Exception e) {
      throw failure(ErrorCode.CORRUPT_FILE, String.valueOf(e.getMessage()), e);
    }
  }

  private TarnException failure(ErrorCode code, String reason, Exception cause) {
    return new TarnException(
        code, "Cannot read the Delta table in %s: %s".formatted(location, reason), cause);
  }
}
