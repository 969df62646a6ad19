/**
 * Delta tables as read-only tables of the catalog. Start at {@link
 * dev.tarn.spark.delta.DeltaNames}.
 */
@NullMarked
package dev.tarn.spark.delta;

import org.jspecify.annotations.NullMarked;
