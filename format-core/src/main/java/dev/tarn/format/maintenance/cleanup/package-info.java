/**
 * Deletes files, each only once it is proven to be the table's own and needed by nobody. Start at
 * {@link dev.tarn.format.maintenance.cleanup.Sweep}, through which every deletion goes.
 */
@NullMarked
package dev.tarn.format.maintenance.cleanup;

import org.jspecify.annotations.NullMarked;
