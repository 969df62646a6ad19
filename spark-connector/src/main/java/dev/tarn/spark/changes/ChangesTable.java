package dev.tarn.spark.changes;

import dev.tarn.format.changes.ChangeReader;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import dev.tarn.format.schema.Schema;
import dev.tarn.spark.convert.ColumnDeclarations;
import dev.tarn.spark.convert.SparkMetadataColumn;
import dev.tarn.spark.convert.SparkTypes;
import dev.tarn.spark.source.TableHandle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code t.changes}: each row that a commit inserted or deleted. */
public final class ChangesTable implements SupportsRead, SupportsMetadataColumns {
  /** What follows the table's name. */
  public static final String NAME = "changes";

  private final TableHandle handle;

  public ChangesTable(TableHandle handle) {
    this.handle = handle.allowingOldNulls();
    for (Field column : ChangeReader.COLUMNS) {
      if (handle.schema().findField(List.of(column.name())).isPresent()) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            "Cannot read the changes of %s: the feed needs the name of its column %s. Rename that."
                .formatted(handle.name(), column.name()));
      }
    }
  }

  @Override
  public String name() {
    return handle.sqlName() + "." + NAME;
  }

  @Override
  public Column[] columns() {
    return ColumnDeclarations.columns(Schema.of(visibleColumns()), Map.of());
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return hiddenColumns().map(SparkMetadataColumn::new).toArray(MetadataColumn[]::new);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    Schema readable = Schema.of(Stream.concat(visibleColumns().stream(), hiddenColumns()).toList());
    return new ChangesScanBuilder(
        handle.reading(options), options, readable, SparkTypes.toSpark(visibleColumns()));
  }

  /** The table's columns are all optional here, so that a stream outlives a DROP NOT NULL. */
  private List<Field> visibleColumns() {
    return Stream.concat(
            handle.schema().fields().stream().map(field -> field.withRequired(false)),
            ChangeReader.COLUMNS.stream())
        .toList();
  }

  private Stream<Field> hiddenColumns() {
    return handle.metadataColumns().stream()
        .filter(field -> field.id() != MetadataColumns.DELETED.id());
  }
}
