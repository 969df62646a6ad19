/**
 * Procedures to and from other table formats. Start at {@link
 * dev.tarn.spark.procedure.lakes.LakeProcedures}.
 */
@NullMarked
package dev.tarn.spark.procedure.lakes;

import org.jspecify.annotations.NullMarked;
