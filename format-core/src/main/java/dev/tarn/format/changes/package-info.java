/**
 * The rows that each commit inserted and deleted, for the change feed and for streams. Start at
 * {@link dev.tarn.format.changes.ChangeScan}.
 */
@NullMarked
package dev.tarn.format.changes;

import org.jspecify.annotations.NullMarked;
