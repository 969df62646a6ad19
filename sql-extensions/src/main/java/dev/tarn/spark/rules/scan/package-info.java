/**
 * Planning rules that make queries read less and wait less. Start at {@link
 * dev.tarn.spark.rules.scan.ScanRules}.
 */
@NullMarked
package dev.tarn.spark.rules.scan;

import org.jspecify.annotations.NullMarked;
