/**
 * Runs DELETE, UPDATE and MERGE on Tarn's tables: reads a MERGE's source once and prunes the target
 * by its keys, has the commit validate every scan of the target, and reruns a statement that
 * conflicts. Start at {@link dev.tarn.spark.rules.rowlevel.RowLevelRules}.
 */
@NullMarked
package dev.tarn.spark.rules.rowlevel;

import org.jspecify.annotations.NullMarked;
