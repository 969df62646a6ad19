/**
 * Prepares a copy of a table under other paths. Start at {@link
 * dev.tarn.format.maintenance.relocate.TableCopy}.
 */
@NullMarked
package dev.tarn.format.maintenance.relocate;

import org.jspecify.annotations.NullMarked;
