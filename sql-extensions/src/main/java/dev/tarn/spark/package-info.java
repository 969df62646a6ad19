/** What Tarn adds to Spark's SQL and planner. Start at {@link dev.tarn.spark.TarnExtensions}. */
@NullMarked
package dev.tarn.spark;

import org.jspecify.annotations.NullMarked;
