package dev.tarn.format.error;

/** The kind of a failure, for callers that treat some kinds apart. */
public enum ErrorCode {
  /** A statement, argument, setting or value that cannot be right. */
  INVALID_ARGUMENT,
  /** A request that is well formed, but that Tarn cannot honour. */
  UNSUPPORTED,
  NAMESPACE_NOT_FOUND,
  NAMESPACE_EXISTS,
  NAMESPACE_NOT_EMPTY,
  TABLE_NOT_FOUND,
  TABLE_EXISTS,
  COLUMN_NOT_FOUND,
  SNAPSHOT_NOT_FOUND,
  REF_NOT_FOUND,
  REF_EXISTS,
  /** Rows or files that do not fit the table's schema or constraints. */
  SCHEMA_MISMATCH,
  /** Another commit moved the catalog's pointer first; trying again on the new base may work. */
  COMMIT_RACE_LOST,
  /** Another commit changed what this one read or removed, so it cannot be rebased. */
  COMMIT_CONFLICT,
  /** The commit may or may not have landed, so nothing that it wrote may be deleted. */
  COMMIT_OUTCOME_UNKNOWN,
  FILE_NOT_FOUND,
  /** A file that is damaged, or breaks its format's specification. */
  CORRUPT_FILE,
  /** The disk or object store failed. */
  STORAGE_FAILURE,
  /** The catalog's database or service failed. */
  CATALOG_FAILURE
}
