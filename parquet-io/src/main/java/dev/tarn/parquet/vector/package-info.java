/**
 * Columns of values in reusable primitive arrays: what the reader gives and the writer takes. Start
 * at {@link Batch} and {@link Vector}.
 */
@NullMarked
package dev.tarn.parquet.vector;

import org.jspecify.annotations.NullMarked;
