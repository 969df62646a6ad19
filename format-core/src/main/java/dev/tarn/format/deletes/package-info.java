/**
 * Reads and writes the three ways of deleting rows: position delete files, deletion vectors and
 * equality delete files. Start at {@link dev.tarn.format.deletes.PositionDeletes} and {@link
 * dev.tarn.format.deletes.EqualityDeletes}.
 */
@NullMarked
package dev.tarn.format.deletes;

import org.jspecify.annotations.NullMarked;
