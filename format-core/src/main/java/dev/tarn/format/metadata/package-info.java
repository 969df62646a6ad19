/**
 * One version of a table and the changes that lead to the next. Start at {@link TableMetadata} and
 * {@link Change}.
 */
@NullMarked
package dev.tarn.format.metadata;

import org.jspecify.annotations.NullMarked;
