package dev.tarn.spark.rowlevel;

import dev.tarn.spark.source.TableHandle;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.RowLevelOperation;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Stands for the target of a MERGE that only inserts, so that it runs as any other MERGE does. */
public final class InsertOnlyTarget implements SupportsRead, SupportsWrite {
  private final Table table;
  private final RowLevelChange change;

  public InsertOnlyTarget(Table table, TableHandle handle, CaseInsensitiveStringMap options) {
    this.table = table;
    this.change = new RowLevelChange(handle, RowLevelOperation.Command.MERGE, options);
  }

  public RowLevelChange change() {
    return change;
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public Column[] columns() {
    return table.columns();
  }

  @Override
  public Set<TableCapability> capabilities() {
    return table.capabilities();
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return change.newScanBuilder(options);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return change.newWriteBuilder(info);
  }
}
