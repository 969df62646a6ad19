/**
 * Parquet's encodings, between a page's bytes and primitive arrays. To read, start at {@link
 * ColumnDecoders}.
 */
@NullMarked
package dev.tarn.parquet.encoding;

import org.jspecify.annotations.NullMarked;
