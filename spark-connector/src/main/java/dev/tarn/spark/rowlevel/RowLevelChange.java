package dev.tarn.spark.rowlevel;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.metadata.Snapshot;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.spark.scan.TarnScan;
import dev.tarn.spark.scan.TarnScanBuilder;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.write.WriteSettings;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.NamedReference;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.DeltaWrite;
import org.apache.spark.sql.connector.write.DeltaWriteBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDelta;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** One DELETE, UPDATE or MERGE: it joins the scan of the target to the write that changes it. */
public final class RowLevelChange implements SupportsDelta {
  private final WriteSettings settings;
  private final Command command;
  private final List<TarnScan> scans = new ArrayList<>();
  private final List<FileChange.Read> otherReads = new ArrayList<>();
  private final IdentityHashMap<TarnScan, Expression> refinements = new IdentityHashMap<>();
  private Expression keys = Constant.TRUE;
  private boolean inOneTask;

  public RowLevelChange(TableHandle handle, Command command, CaseInsensitiveStringMap options) {
    this.settings = WriteSettings.of(handle, options);
    this.command = command;
  }

  /** The table, at the branch that is read and written. */
  public TableHandle handle() {
    return settings.handle();
  }

  /** Promises, before the scan is built, that only rows which pass the filter can be affected. */
  public void narrowTo(Expression filter) {
    keys = filter;
  }

  /** Narrows a scan of the target that has been built, and with it what the commit validates. */
  public void refine(TarnScan scan, Expression filter) {
    if (filter != Constant.TRUE) {
      scan.narrow(filter);
      refinements.put(scan, filter);
    }
  }

  /** Promises that all rows reach one task, so that no shuffle can give fewer files. */
  public void runInOneTask() {
    inOneTask = true;
  }

  /** Has the commit validate a further scan of the table, such as one in a subquery. */
  public void alsoRead(@Nullable Snapshot snapshot, Expression filter) {
    otherReads.add(new FileChange.Read(snapshot, filter));
  }

  @Override
  public Command command() {
    return command;
  }

  @Override
  public NamedReference[] rowId() {
    return new NamedReference[] {
      reference(MetadataColumns.FILE), reference(MetadataColumns.POSITION)
    };
  }

  @Override
  public NamedReference[] requiredMetadataAttributes() {
    return carriesRowIds()
        ? new NamedReference[] {reference(MetadataColumns.ROW_ID)}
        : new NamedReference[0];
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new TarnScanBuilder(handle(), options).forRowChanges(keys, scans::add);
  }

  @Override
  public DeltaWriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new DeltaWriteBuilder() {
      @Override
      public DeltaWrite build() {
        return new RowLevelWrite(RowLevelChange.this, settings);
      }
    };
  }

  @Override
  public String description() {
    return command + " " + handle().sqlName();
  }

  boolean runsInOneTask() {
    return inOneTask;
  }

  boolean carriesRowIds() {
    return command != Command.DELETE && handle().metadata().formatVersion() >= 3;
  }

  List<TarnScan> scans() {
    return scans;
  }

  List<FileChange.Read> reads() {
    List<FileChange.Read> reads = new ArrayList<>(otherReads);
    Snapshot snapshot = handle().snapshot().orElse(null);
    for (TarnScan scan : scans) {
      Expression more = refinements.getOrDefault(scan, Constant.TRUE);
      reads.add(new FileChange.Read(snapshot, scan.request().tableScan().where(more).filter()));
    }
    return reads;
  }

  private NamedReference reference(Field column) {
    if (!handle().metadataColumns().contains(column)) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          """
          Cannot run %s on %s: its column '%s' hides the metadata column of that name, by which \
          rows are identified. Rename the column.\
          """
              .formatted(command, handle().name(), column.name()));
    }
    return Expressions.column(column.name());
  }
}
