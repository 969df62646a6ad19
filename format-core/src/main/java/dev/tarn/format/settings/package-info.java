/**
 * Declares each table property and option once, with its type, default and meaning. Start at {@link
 * dev.tarn.format.settings.Setting}.
 */
@NullMarked
package dev.tarn.format.settings;

import org.jspecify.annotations.NullMarked;
