/** Turns Spark's rows and batches into vectors, for writing. Start at {@link RowBatcher}. */
@NullMarked
package dev.tarn.spark.vector.input;

import org.jspecify.annotations.NullMarked;
