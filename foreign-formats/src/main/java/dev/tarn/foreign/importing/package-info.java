/**
 * Takes another format's files into a table: where they lie if every Iceberg reader gets them
 * right, and otherwise by rewriting them. Start at {@link dev.tarn.foreign.importing.FileAdopter}.
 */
@NullMarked
package dev.tarn.foreign.importing;

import org.jspecify.annotations.NullMarked;
