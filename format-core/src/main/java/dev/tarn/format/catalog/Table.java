package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import org.jspecify.annotations.Nullable;

/**
 * One version of a table, and the storage that can reach its files.
 *
 * @param metadataLocation the file that holds {@code metadata}; null while the table is staged
 */
public record Table(
    TableName name, TableMetadata metadata, @Nullable String metadataLocation, Storage storage) {

  /** Whether the table comes from {@link Catalog#stageCreate}, so that a commit will create it. */
  public boolean isStaged() {
    return metadataLocation == null;
  }

  /** The metadata file of a table that is not staged. */
  public String metadataFile() {
    if (metadataLocation == null) {
      throw new IllegalStateException(name + " has not been created yet");
    }
    return metadataLocation;
  }

  /** This table as it would be with other metadata, which is not committed. */
  public Table withMetadata(TableMetadata uncommitted) {
    return new Table(name, uncommitted, metadataLocation, storage);
  }
}
