/**
 * Turns batches into Parquet files, a column and a page at a time. Start at {@link ParquetWriter}.
 */
@NullMarked
package dev.tarn.parquet.write;

import org.jspecify.annotations.NullMarked;
