/**
 * Procedures for branches, tags, going back in time and publishing. Start at {@link
 * dev.tarn.spark.procedure.history.RefProcedures}.
 */
@NullMarked
package dev.tarn.spark.procedure.history;

import org.jspecify.annotations.NullMarked;
