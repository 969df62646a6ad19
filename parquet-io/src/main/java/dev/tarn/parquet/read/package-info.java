/**
 * Reads Parquet files into vectors. Open a {@link ParquetFile}, build a {@link FieldReader} for
 * each wanted part of its schema, and ask a {@link ColumnReader} for the rows that you select.
 */
@NullMarked
package dev.tarn.parquet.read;

import org.jspecify.annotations.NullMarked;
