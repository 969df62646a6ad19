/**
 * Turns a scan's batches into Spark's binary rows a column at a time, for operators that take whole
 * rows. Start at {@link PlanBatchRows}.
 */
@NullMarked
package dev.tarn.spark.rules.rows;

import org.jspecify.annotations.NullMarked;
