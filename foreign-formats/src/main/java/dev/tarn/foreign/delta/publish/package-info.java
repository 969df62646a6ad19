/**
 * Writes a Delta log over a table's own Parquet files, for readers that know only Delta. Start at
 * {@link dev.tarn.foreign.delta.publish.DeltaPublisher}.
 */
@NullMarked
package dev.tarn.foreign.delta.publish;

import org.jspecify.annotations.NullMarked;
