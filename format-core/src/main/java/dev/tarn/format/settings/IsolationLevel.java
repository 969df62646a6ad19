package dev.tarn.format.settings;

/** How much of what other writers did meanwhile a change may ignore. */
public enum IsolationLevel {
  /** Conflicts with any commit that added or deleted a row that this change would have read. */
  SERIALIZABLE,
  /** Conflicts only with commits that deleted or rewrote a row that this change deletes too. */
  SNAPSHOT
}
