/**
 * How a procedure is declared, given its arguments and run by Spark. Start at {@link
 * dev.tarn.spark.procedure.api.Procedure}.
 */
@NullMarked
package dev.tarn.spark.procedure.api;

import org.jspecify.annotations.NullMarked;
