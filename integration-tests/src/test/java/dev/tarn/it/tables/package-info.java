/**
 * Tests of defining tables and views that need more than a script: DataFrames, catalog options, or
 * Iceberg as a second engine.
 */
@NullMarked
package dev.tarn.it.tables;

import org.jspecify.annotations.NullMarked;
