/**
 * Random changes by Tarn and Iceberg, checked against a table in memory. Start at {@link
 * dev.tarn.it.differential.DifferentialTest}.
 */
@NullMarked
package dev.tarn.it.differential;

import org.jspecify.annotations.NullMarked;
