/**
 * Reads one data or delete file by field id into batches. Start at {@link DataFileReader}; {@link
 * FileScan} is its loop, and each file format provides {@link StoredRows}.
 */
@NullMarked
package dev.tarn.format.read;

import org.jspecify.annotations.NullMarked;
