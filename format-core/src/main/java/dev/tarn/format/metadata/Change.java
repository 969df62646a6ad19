package dev.tarn.format.metadata;

import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Map;

/**
 * One update to a table's metadata: these are the REST catalog spec's. Apply them with {@link
 * TableMetadata#apply}. Added schemas, specs and sort orders keep the ids they come with, so take
 * those from {@link TableMetadata}.
 */
public sealed interface Change {
  /**
   * In place of an id: the schema, spec or sort order that an earlier change of the same commit
   * added.
   */
  int LAST_ADDED = -1;

  /** Gives a new table its identity. */
  record AssignUuid(String uuid) implements Change {}

  /** Raises the format version. */
  record UpgradeFormatVersion(int formatVersion) implements Change {}

  /** Adds a schema without making it current. */
  record AddSchema(Schema schema) implements Change {}

  /** Makes a schema current. */
  record SetCurrentSchema(int schemaId) implements Change {}

  /** Forgets schemas that no snapshot uses. */
  record RemoveSchemas(List<Integer> schemaIds) implements Change {}

  /** Adds a partition spec without making it the default. */
  record AddSpec(PartitionSpec spec) implements Change {}

  /** Chooses the spec of new files. */
  record SetDefaultSpec(int specId) implements Change {}

  /** Forgets specs that no manifest uses. */
  record RemoveSpecs(List<Integer> specIds) implements Change {}

  /** Adds a sort order without making it the default. */
  record AddSortOrder(SortOrder sortOrder) implements Change {}

  /** Chooses the order of new files. */
  record SetDefaultSortOrder(int sortOrderId) implements Change {}

  /** Adds a snapshot, advancing the sequence number and the next row id. No ref moves. */
  record AddSnapshot(Snapshot snapshot) implements Change {}

  /** Removes snapshots, with their refs and statistics. */
  record RemoveSnapshots(List<Long> snapshotIds) implements Change {}

  /** Creates or moves a branch or tag. */
  record SetRef(String name, SnapshotRef ref) implements Change {}

  /** Removes a branch or tag. Without {@code main} the table is empty. */
  record RemoveRef(String name) implements Change {}

  /** Chooses the folder of new files. */
  record SetLocation(String location) implements Change {}

  /** Sets table properties. */
  record SetProperties(Map<String, String> properties) implements Change {}

  /** Removes table properties. */
  record RemoveProperties(List<String> keys) implements Change {}

  /** Sets a snapshot's column statistics. */
  record SetStatistics(StatisticsFile file) implements Change {}

  /** Forgets a snapshot's column statistics. */
  record RemoveStatistics(long snapshotId) implements Change {}

  /** Sets a snapshot's partition statistics. */
  record SetPartitionStatistics(PartitionStatisticsFile file) implements Change {}

  /** Forgets a snapshot's partition statistics. */
  record RemovePartitionStatistics(long snapshotId) implements Change {}
}
