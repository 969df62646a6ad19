/**
 * Delta Lake tables, seen as the table format's files and snapshots. Delta Kernel replays the log.
 * Start at {@link dev.tarn.foreign.delta.DeltaLog}.
 */
@NullMarked
package dev.tarn.foreign.delta;

import org.jspecify.annotations.NullMarked;
