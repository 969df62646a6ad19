/** Runs compactions as Spark jobs. Start at {@link dev.tarn.spark.compact.Compactor}. */
@NullMarked
package dev.tarn.spark.compact;

import org.jspecify.annotations.NullMarked;
