/**
 * What scans, writes and procedures are given: a loaded table, and the options that steer them.
 * Start at {@link TableHandle}.
 */
@NullMarked
package dev.tarn.spark.source;

import org.jspecify.annotations.NullMarked;
