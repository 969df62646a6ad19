/**
 * Spark's writes. Start at {@link TarnWriteBuilder}. Row-level changes and procedures share {@link
 * RowWriter}, which turns a task's rows into files, and {@link SnapshotCommitter}, which commits
 * them.
 */
@NullMarked
package dev.tarn.spark.write;

import org.jspecify.annotations.NullMarked;
