/**
 * Rewrites data files without changing a row, while others go on writing. Start at {@link
 * dev.tarn.format.maintenance.compact.Compaction}.
 */
@NullMarked
package dev.tarn.format.maintenance.compact;

import org.jspecify.annotations.NullMarked;
