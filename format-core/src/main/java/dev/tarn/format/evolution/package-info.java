/**
 * Works out the metadata changes that alter a table's columns, partitioning, order or properties.
 * No data file is touched. Start at {@link SchemaUpdate} and {@link SpecUpdate}.
 */
@NullMarked
package dev.tarn.format.evolution;

import org.jspecify.annotations.NullMarked;
