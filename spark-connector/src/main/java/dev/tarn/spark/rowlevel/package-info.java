/**
 * DELETE, UPDATE and MERGE. Spark's plan always yields the positions of the rows that go and the
 * rows that come; merge-on-read and copy-on-write differ only in what the driver then does with the
 * positions. Start at {@link dev.tarn.spark.rowlevel.RowLevelChange}, or at {@link
 * dev.tarn.spark.rowlevel.DirectDelete} for a DELETE that needs no job.
 */
@NullMarked
package dev.tarn.spark.rowlevel;

import org.jspecify.annotations.NullMarked;
