/**
 * Turns batches into a table's files, with the statistics that manifests keep. Start at {@link
 * TableWriter}, which splits rows by partition and size, and {@link WriteTarget}, which says where
 * and how they are written.
 */
@NullMarked
package dev.tarn.format.write;

import org.jspecify.annotations.NullMarked;
