/**
 * Operations on branches, tags and past snapshots. None deletes a file. Start at {@link
 * dev.tarn.format.maintenance.history.PointRef}.
 */
@NullMarked
package dev.tarn.format.maintenance.history;

import org.jspecify.annotations.NullMarked;
