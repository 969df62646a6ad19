/**
 * Runs the first half of an aggregate on a scan's batches, in place of Spark's row-by-row operator.
 * Start at {@link PlanBatchAggregates}.
 */
@NullMarked
package dev.tarn.spark.rules.aggregate;

import org.jspecify.annotations.NullMarked;
