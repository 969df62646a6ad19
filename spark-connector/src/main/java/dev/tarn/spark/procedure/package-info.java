/**
 * What {@code CALL} can run, one sub-package for each topic. Start at {@link
 * dev.tarn.spark.procedure.Procedures}.
 */
@NullMarked
package dev.tarn.spark.procedure;

import org.jspecify.annotations.NullMarked;
