/** How Tarn reports a failure. Start at {@link dev.tarn.format.error.TarnException}. */
@NullMarked
package dev.tarn.format.error;

import org.jspecify.annotations.NullMarked;
