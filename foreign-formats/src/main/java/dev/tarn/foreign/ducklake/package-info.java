/**
 * Imports a DuckLake table, reading its catalog over JDBC. Start at {@link
 * dev.tarn.foreign.ducklake.DuckLakeImport}.
 */
@NullMarked
package dev.tarn.foreign.ducklake;

import org.jspecify.annotations.NullMarked;
