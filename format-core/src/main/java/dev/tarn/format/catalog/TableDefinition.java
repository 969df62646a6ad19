package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Schema;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a new table starts with.
 *
 * @param location its folder, or null to let the catalog choose
 */
public record TableDefinition(
    int formatVersion,
    Schema schema,
    PartitionSpec spec,
    SortOrder sortOrder,
    @Nullable String location,
    Map<String, String> properties) {

  /** The first version of such a table in {@code folder}, with a new identity. */
  public TableMetadata metadataIn(String folder) {
    return TableMetadata.create(
        TableMetadata.creation(formatVersion, folder, schema, spec, sortOrder, properties));
  }
}
