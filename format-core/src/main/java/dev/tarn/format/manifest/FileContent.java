package dev.tarn.format.manifest;

/** What a file holds. A deletion vector counts as position deletes. The order is the spec's. */
public enum FileContent {
  DATA,
  POSITION_DELETES,
  EQUALITY_DELETES
}
