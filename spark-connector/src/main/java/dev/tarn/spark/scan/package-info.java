/**
 * The driver's side of a read: what Spark pushes down, which files are left, and how they become
 * tasks. Start at {@link dev.tarn.spark.scan.TarnScanBuilder}.
 */
@NullMarked
package dev.tarn.spark.scan;

import org.jspecify.annotations.NullMarked;
