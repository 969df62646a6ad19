/** Shows vectors to Spark without copying them. Start at {@link BatchView}. */
@NullMarked
package dev.tarn.spark.vector;

import org.jspecify.annotations.NullMarked;
