/**
 * Translates types, values, transforms and predicates between Spark and the table format. Start at
 * {@link SparkTypes}.
 */
@NullMarked
package dev.tarn.spark.convert;

import org.jspecify.annotations.NullMarked;
