package dev.tarn.spark.scan;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/**
 * An aggregate that manifests have answered. Spark takes its columns by position: the groups', then
 * the functions'.
 */
public record MetadataAnswer(StructType readSchema, List<InternalRow> result, String description)
    implements LocalScan {
  @Override
  public InternalRow[] rows() {
    return result.toArray(InternalRow[]::new);
  }
}
