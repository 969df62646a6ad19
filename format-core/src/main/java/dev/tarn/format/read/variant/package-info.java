/** Reads variant columns, putting shredded ones together again. Start at {@link VariantReaders}. */
@NullMarked
package dev.tarn.format.read.variant;

import org.jspecify.annotations.NullMarked;
