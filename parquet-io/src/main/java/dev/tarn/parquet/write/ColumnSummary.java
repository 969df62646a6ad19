package dev.tarn.parquet.write;

import org.apache.parquet.column.statistics.Statistics;

/**
 * What one leaf column of a finished file holds.
 *
 * @param valueCount all values, nulls and NaNs among them
 * @param statistics the column's type, its null count, and exact bounds that leave out NaN
 */
public record ColumnSummary(
    long sizeBytes, long valueCount, long nanCount, Statistics<?> statistics) {}
