/**
 * Statistics files for query planners, Spark's and other engines'. Start at {@link
 * dev.tarn.spark.procedure.statistics.StatisticsProcedures}.
 */
@NullMarked
package dev.tarn.spark.procedure.statistics;

import org.jspecify.annotations.NullMarked;
