package dev.tarn.spark.write;

import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.spark.source.TableHandle;
import dev.tarn.spark.source.WriteOptions;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsDynamicOverwrite;
import org.apache.spark.sql.connector.write.SupportsOverwriteV2;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;

/** Learns from Spark whether a write appends or what it replaces. */
public final class TarnWriteBuilder implements SupportsOverwriteV2, SupportsDynamicOverwrite {
  private final WriteSettings settings;
  private final LogicalWriteInfo info;
  private WriteMode mode = new WriteMode.Append();

  private TarnWriteBuilder(WriteSettings settings, LogicalWriteInfo info) {
    this.info = info;
    this.settings = settings;
  }

  /** The builder for a write with these options. */
  public static WriteBuilder of(TableHandle handle, LogicalWriteInfo info) {
    WriteSettings settings = WriteSettings.of(handle, info.options());
    return WriteOptions.UPSERT.from(info.options())
        ? new UpsertWrite(settings, info.queryId())
        : new TarnWriteBuilder(settings, info);
  }

  @Override
  public boolean canOverwrite(Predicate[] predicates) {
    return settings.handle().paddedColumns().storedFilter(predicates).isPresent();
  }

  @Override
  public WriteBuilder overwrite(Predicate[] predicates) {
    Expression filter =
        settings
            .handle()
            .paddedColumns()
            .storedFilter(predicates)
            .orElseThrow(() -> WriteErrors.cannotOverwriteBy(settings.handle().name(), predicates));
    if (filter == Constant.TRUE && asksForDynamicOverwrite()) {
      return overwriteDynamicPartitions();
    }
    mode = new WriteMode.ReplaceMatching(filter);
    return this;
  }

  @Override
  public WriteBuilder overwriteDynamicPartitions() {
    mode = new WriteMode.ReplacePartitions();
    return this;
  }

  @Override
  public Write build() {
    return new TarnWrite(settings, mode, info);
  }

  /** Spark's file sources spell the option differently, and ignoring that would empty the table. */
  private boolean asksForDynamicOverwrite() {
    return WriteOptions.OVERWRITE_MODE.from(settings.options())
            == WriteOptions.OverwriteMode.DYNAMIC
        || WriteOptions.OVERWRITE_MODE.named("partitionOverwriteMode").from(settings.options())
            == WriteOptions.OverwriteMode.DYNAMIC;
  }
}
