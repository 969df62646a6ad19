package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.storage.Locations;

/**
 * Recognises imported files that lie inside the table's own folder. Nothing in the metadata marks
 * them, but an import gives the table a name mapping, and its files have no field ids or lie where
 * the table's writers put none.
 */
final class ImportedFiles {
  private ImportedFiles() {}

  static boolean areAmongThoseOf(Table table) {
    return table.metadata().properties().containsKey(NameMapping.PROPERTY);
  }

  /** Whether a file of a table that has imports is not proven to have been written for it. */
  static boolean mayInclude(Table table, String path) {
    if (Locations.isInside(table.metadata().metadataFolder(), path) || path.endsWith(".puffin")) {
      return false;
    }
    if (Cleanup.writtenFolders(table).stream().noneMatch(each -> Locations.isInside(each, path))) {
      return true;
    }
    try {
      return !DataFileReader.hasFieldIds(table.storage(), path);
    } catch (TarnException e) {
      return switch (e.code()) {
        case FILE_NOT_FOUND -> false;
        // An unfinished Parquet file cannot have been imported; a file in another format can.
        case CORRUPT_FILE, UNSUPPORTED -> !path.endsWith(".parquet");
        default -> throw e;
      };
    }
  }
}
