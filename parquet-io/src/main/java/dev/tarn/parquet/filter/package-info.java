/**
 * Which rows to read. The caller judges {@link Zones} of statistics, keeps {@link RowRanges}, and
 * narrows a {@link RowSelection} within each batch.
 */
@NullMarked
package dev.tarn.parquet.filter;

import org.jspecify.annotations.NullMarked;
