/**
 * Reads a table commit by commit: the change feed, and the Structured Streaming source. Start at
 * {@link dev.tarn.spark.changes.ChangesTable} and {@link dev.tarn.spark.changes.CommitStream}.
 */
@NullMarked
package dev.tarn.spark.changes;

import org.jspecify.annotations.NullMarked;
