/**
 * Looks after tables: {@code history} moves refs and undoes mistakes, {@code compact} rewrites
 * files, and {@code cleanup} deletes them.
 */
@NullMarked
package dev.tarn.format.maintenance;

import org.jspecify.annotations.NullMarked;
