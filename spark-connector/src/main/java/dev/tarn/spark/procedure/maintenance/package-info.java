/**
 * Procedures that compact tables and clean up after them. Start at {@link
 * dev.tarn.spark.procedure.maintenance.Optimize}.
 */
@NullMarked
package dev.tarn.spark.procedure.maintenance;

import org.jspecify.annotations.NullMarked;
