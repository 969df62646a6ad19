/** Makes existing files part of a table without copying them. Start at {@link Import}. */
@NullMarked
package dev.tarn.format.adopt;

import org.jspecify.annotations.NullMarked;
