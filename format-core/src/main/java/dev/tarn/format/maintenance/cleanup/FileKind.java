package dev.tarn.format.maintenance.cleanup;

import dev.tarn.format.manifest.FileContent;

/**
 * What a file is to a table. Files are deleted in this order, so each before those that name it.
 */
public enum FileKind {
  /** Found in the table's folder, and named by nothing. */
  ORPHAN,
  DATA,
  POSITION_DELETES,
  EQUALITY_DELETES,
  STATISTICS,
  MANIFEST,
  MANIFEST_LIST;

  static FileKind of(FileContent content) {
    return switch (content) {
      case DATA -> DATA;
      case POSITION_DELETES -> POSITION_DELETES;
      case EQUALITY_DELETES -> EQUALITY_DELETES;
    };
  }
}
