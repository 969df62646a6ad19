/** Compaction, cleanup, undo and the statements that call them, on real tables. */
@NullMarked
package dev.tarn.it.maintenance;

import org.jspecify.annotations.NullMarked;
