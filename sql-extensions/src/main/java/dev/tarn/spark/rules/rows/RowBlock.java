package dev.tarn.spark.rules.rows;

/** Rows {@code from} up to {@code to} of a batch, as they are being built. */
final class RowBlock {
  byte[] bytes = new byte[0];
  int from;
  int to;

  /** Where each row starts in {@link #bytes}. */
  int[] starts = new int[0];

  /** How many of each row's bytes are taken so far. */
  int[] used = new int[0];
}
