package dev.tarn.spark.convert;

import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.MetadataColumns;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.jspecify.annotations.Nullable;

/** A metadata column as Spark sees it. */
public record SparkMetadataColumn(Field field) implements MetadataColumn {
  @Override
  public String name() {
    return field.name();
  }

  @Override
  public DataType dataType() {
    return SparkTypes.toSpark(field.type());
  }

  @Override
  public boolean isNullable() {
    return !field.required();
  }

  @Override
  public @Nullable String comment() {
    return field.doc();
  }

  /**
   * Row lineage: a row keeps its id through an update, while a null sequence number marks it as
   * changed.
   */
  @Override
  public @Nullable String metadataInJSON() {
    boolean isRowId = field.id() == MetadataColumns.ROW_ID.id();
    if (!isRowId && field.id() != MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.id()) {
      return null;
    }
    return new MetadataBuilder()
        .putBoolean(PRESERVE_ON_UPDATE, isRowId)
        .putBoolean(PRESERVE_ON_REINSERT, isRowId)
        .putBoolean(PRESERVE_ON_DELETE, false)
        .build()
        .json();
  }
}
