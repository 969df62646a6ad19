package dev.tarn.format.metadata;

import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Schema;
import java.nio.file.Path;
import java.util.Map;

/** The metadata of empty tables that are in no catalog. */
public final class Tables {
  private Tables() {}

  /** A table of format version 2. */
  public static TableMetadata unpartitioned(Path folder, Schema schema) {
    return of(2, folder.toString(), schema, PartitionSpec.UNPARTITIONED, Map.of());
  }

  public static TableMetadata of(
      int version,
      String location,
      Schema schema,
      PartitionSpec spec,
      Map<String, String> properties) {
    return TableMetadata.create(
        TableMetadata.creation(version, location, schema, spec, SortOrder.UNSORTED, properties));
  }
}
